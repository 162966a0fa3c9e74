(* The rules `arithmetic` and `identity`, by explicit proofs: facts, sums and a tree of cases. *)
Ltac computed := vm_cast_no_check (eq_refl true).

Lemma fact_square a : 0 <= a * a.
Proof. nra. Qed.

Lemma fact_trichotomy a b : a = b \/ a < b \/ b < a.
Proof. lra. Qed.

Lemma fact_inverse d : d = 0 \/ d * (1 / d) = 1.
Proof. destruct (Req_dec d 0); auto. right; now field. Qed.

Lemma fact_negative_power a k : power a (IZR (Zneg k)) = power (1 / a) (IZR (Zpos k)).
Proof. rewrite !power_integer; simpl. unfold Rdiv. now rewrite Rmult_1_l, pow_inv. Qed.

Lemma fact_branches_if {T} (P : Prop) (a b : T) : (P -> ite P a b = a) /\ (~ P -> ite P a b = b).
Proof. split; [apply ite_true | apply ite_false]. Qed.

Lemma fact_branches_statement (P a b : Prop) :
  (P -> (ite P a b <-> a)) /\ (~ P -> (ite P a b <-> b)).
Proof. unfold ite; destruct (decide P); tauto. Qed.

Lemma fact_branches_abs a : (0 <= a -> Rabs a = a) /\ (~ 0 <= a -> Rabs a = 0 - a).
Proof. unfold Rabs; destruct (Rcase_abs a); lra. Qed.

Lemma fact_branches_max a b : (b <= a -> Rmax a b = a) /\ (~ b <= a -> Rmax a b = b).
Proof. unfold Rmax; destruct (Rle_dec a b); lra. Qed.

Lemma fact_branches_min a b : (a <= b -> Rmin a b = a) /\ (~ a <= b -> Rmin a b = b).
Proof. unfold Rmin; destruct (Rle_dec a b); lra. Qed.

Lemma fact_reflexivity {T} (a : T) : a = a.
Proof. reflexivity. Qed.

Lemma fact_symmetry {T} (a b : T) : a = b -> b = a.
Proof. auto. Qed.

Lemma fact_transitivity {T} (a b c : T) : a = b /\ b = c -> a = c.
Proof. now intros [-> ->]. Qed.

(* A fraction as the certificate writes it: with no denominator if it is whole. *)
Definition number (q : Q) : R :=
  match Qden q with xH => IZR (Qnum q) | d => IZR (Qnum q) / IZR (Zpos d) end.

Lemma number_is q : number q = Q2R q.
Proof. destruct q as [n []]; unfold number, Q2R; simpl; trivial. field. Qed.

Lemma rational_zero : Q2R 0 = 0.
Proof. unfold Q2R; simpl; lra. Qed.

Lemma rational_one : Q2R 1 = 1.
Proof. unfold Q2R; simpl; lra. Qed.

Lemma rational_inverse q : Q2R (/ q) = / Q2R q.
Proof.
  destruct (Qeq_dec q 0) as [zero |]; [| now apply Q2R_inv].
  rewrite zero. change (/ 0)%Q with 0%Q. now rewrite rational_zero, Rinv_0.
Qed.

Inductive expression :=
  | Unknown (k : nat) | Number (q : Q) | Minus (a : expression)
  | Plus (a b : expression) | Less (a b : expression) | Times (a b : expression)
  | Over (a : expression) (q : Q) | Power (a : expression) (k : nat).
Fixpoint value (xs : list R) (e : expression) : R :=
  match e with
  | Unknown k => nth k xs 0
  | Number q => number q
  | Minus a => - value xs a
  | Plus a b => value xs a + value xs b
  | Less a b => value xs a - value xs b
  | Times a b => value xs a * value xs b
  | Over a q => value xs a / number q
  | Power a k => power (value xs a) (IZR (Z.of_nat k))
  end.
Strategy expand [value number nth].

(* A monomial lists its unknowns in order. A polynomial lists monomials with their coefficients. *)
Definition polynomial := list (list nat * Q).
Fixpoint with_factor (k : nat) (m : list nat) : list nat :=
  match m with
  | j :: rest => if (k <=? j)%nat then k :: m else j :: with_factor k rest
  | [] => [k]
  end.
Fixpoint with_term (t : list nat * Q) (p : polynomial) : polynomial :=
  match p with
  | (m, c) :: rest =>
      if list_eq_dec Nat.eq_dec (fst t) m then (m, Qred (snd t + c)) :: rest
      else (m, c) :: with_term t rest
  | [] => [t]
  end.
Definition added (p q : polynomial) : polynomial := fold_right with_term q p.
Definition scaled (t : list nat * Q) (p : polynomial) : polynomial :=
  map (fun u => (fold_right with_factor (fst u) (fst t), (snd t * snd u)%Q)) p.
Definition multiplied (p q : polynomial) : polynomial :=
  fold_right (fun t => added (scaled t q)) [] p.
Fixpoint expanded (e : expression) : polynomial :=
  match e with
  | Unknown k => [([k], 1%Q)]
  | Number q => [([], q)]
  | Minus a => scaled ([], (- (1))%Q) (expanded a)
  | Plus a b => added (expanded a) (expanded b)
  | Less a b => added (expanded a) (scaled ([], (- (1))%Q) (expanded b))
  | Times a b => multiplied (expanded a) (expanded b)
  | Over a q => scaled ([], (/ q)%Q) (expanded a)
  | Power a k => Nat.iter k (multiplied (expanded a)) [([], 1%Q)]
  end.

Definition monomial_at (xs : list R) : list nat -> R := fold_right (fun k x => nth k xs 0 * x) 1.
Definition polynomial_at (xs : list R) : polynomial -> R :=
  fold_right (fun t x => Q2R (snd t) * monomial_at xs (fst t) + x) 0.

Lemma added_at xs p q : polynomial_at xs (added p q) = polynomial_at xs p + polynomial_at xs q.
Proof.
  assert (one : forall t r, polynomial_at xs (with_term t r) = polynomial_at xs (t :: r)).
  { induction r as [| [m c] r IH]; trivial. cbn [with_term]. destruct (list_eq_dec _ _ _) as [<- |].
    - cbn -[Qred]. rewrite (Qeq_eqR _ _ (Qred_correct _)), Q2R_plus. ring.
    - simpl in *. rewrite IH. ring. }
  induction p as [| t p IH]; simpl; [| rewrite one; simpl; rewrite IH]; ring.
Qed.

Lemma scaled_at xs t p :
  polynomial_at xs (scaled t p) = Q2R (snd t) * monomial_at xs (fst t) * polynomial_at xs p.
Proof.
  assert (one : forall k m, monomial_at xs (with_factor k m) = nth k xs 0 * monomial_at xs m).
  { induction m as [| j m IH]; simpl; trivial. destruct (k <=? j)%nat; simpl; rewrite ?IH; ring. }
  assert (all : forall m n,
    monomial_at xs (fold_right with_factor m n) = monomial_at xs n * monomial_at xs m).
  { induction n as [| k n IH]; simpl; rewrite ?one, ?IH; ring. }
  induction p as [| u p IH]; simpl; rewrite ?IH, ?all, ?Q2R_mult; ring.
Qed.

Lemma multiplied_at xs p q :
  polynomial_at xs (multiplied p q) = polynomial_at xs p * polynomial_at xs q.
Proof. induction p as [| t p IH]; simpl; rewrite ?added_at, ?scaled_at, ?IH; ring. Qed.

Lemma expanded_at xs e : polynomial_at xs (expanded e) = value xs e.
Proof.
  induction e; cbn [expanded value];
    rewrite ?added_at, ?multiplied_at, ?scaled_at, ?number_is, ?power_natural, ?IHe, ?IHe1, ?IHe2;
    simpl; rewrite ?Q2R_opp, ?rational_one, ?rational_inverse; unfold Rdiv; try ring.
  induction k as [| k IH]; simpl; rewrite ?rational_one, ?multiplied_at, ?IHe, ?IH; ring.
Qed.

Lemma expands_to_zero xs e :
  forallb (fun t => Qeq_bool (snd t) 0) (expanded e) = true -> value xs e = 0.
Proof.
  rewrite <- expanded_at. induction (expanded e) as [| t p IH]; simpl; trivial.
  intros [zero%Qeq_bool_eq%Qeq_eqR rest]%andb_prop. rewrite zero, rational_zero, IH; trivial; ring.
Qed.

Inductive comparison_ := Equal | AtMost | Below | NotEqual | NotAtMost | NotBelow.
Inductive literal := Compare (how : comparison_) (a b : expression).
Definition literal_holds xs (l : literal) : Prop :=
  match l with
  | Compare Equal a b => value xs a = value xs b
  | Compare AtMost a b => value xs a <= value xs b
  | Compare Below a b => value xs a < value xs b
  | Compare NotEqual a b => value xs a <> value xs b
  | Compare NotAtMost a b => ~ value xs a <= value xs b
  | Compare NotBelow a b => ~ value xs a < value xs b
  end.
Fixpoint literals_hold xs (ls : list literal) : Prop :=
  match ls with
  | [] => True
  | [l] => literal_holds xs l
  | l :: rest => literal_holds xs l /\ literals_hold xs rest
  end.
Strategy expand [literal_holds literals_hold].

(* An expression with what is known of its sign. *)
Inductive sign := Zero | Nonnegative | Positive | AnySign.
Definition has_sign xs (s : expression * sign) : Prop :=
  match snd s with
  | Zero => value xs (fst s) = 0
  | Nonnegative => 0 <= value xs (fst s)
  | Positive => 0 < value xs (fst s)
  | AnySign => True
  end.
Definition sign_of_literal (l : literal) : expression * sign :=
  match l with
  | Compare Equal a b => (Less b a, Zero)
  | Compare AtMost a b => (Less b a, Nonnegative)
  | Compare Below a b => (Less b a, Positive)
  | Compare NotEqual a b => (Times (Less b a) (Less b a), Positive)
  | Compare NotAtMost a b => (Less a b, Positive)
  | Compare NotBelow a b => (Less a b, Nonnegative)
  end.
Definition sign_of_multiplier (e : expression) : expression * sign :=
  (e, match e with Number q => if Qlt_le_dec 0 q then Positive else AnySign | _ => AnySign end).
Definition sign_of_product (s t : expression * sign) : expression * sign :=
  (Times (fst s) (fst t),
   match snd s, snd t with
   | Zero, _ | _, Zero => Zero
   | AnySign, _ | _, AnySign => AnySign
   | Positive, Positive => Positive
   | _, _ => Nonnegative
   end).
Definition sign_of_sum (s t : expression * sign) : expression * sign :=
  (Plus (fst s) (fst t),
   match snd s, snd t with
   | AnySign, _ | _, AnySign => AnySign
   | Positive, _ | _, Positive => Positive
   | _, _ => Nonnegative
   end).

(* A summand is a multiplier, and the places of the literals that it multiplies. *)
Inductive summand := Summand (multiplier : expression) (places : list nat).
Definition sign_of_summand (ls : list literal) (s : summand) : expression * sign :=
  let (multiplier, places) := s in
  fold_right (fun k => sign_of_product (nth k (map sign_of_literal ls) (Number 0, AnySign)))
             (sign_of_multiplier multiplier) places.
Definition sign_of_total ls : list summand -> expression * sign :=
  fold_right (fun s => sign_of_sum (sign_of_summand ls s)) (Number 0, Zero).
Definition comes_to_absurdity (s : expression * sign) : bool :=
  match snd s with
  | Positive => forallb (fun t => Qeq_bool (snd t) 0) (expanded (fst s))
  | _ => false
  end.

Lemma literal_has_sign xs ls : literals_hold xs ls ->
  forall k, has_sign xs (nth k (map sign_of_literal ls) (Number 0, AnySign)).
Proof.
  induction ls as [| l rest IH]; intros H k; [now destruct k |].
  assert (literal_holds xs l /\ literals_hold xs rest) as [L ?] by now destruct rest.
  destruct k; [| now apply IH]. destruct l as [[] a b]; unfold has_sign; simpl in *; try lra.
  apply Rsqr_pos_lt; lra.
Qed.

Lemma summand_has_sign xs ls s : literals_hold xs ls -> has_sign xs (sign_of_summand ls s).
Proof.
  intro H. destruct s as [multiplier places]; simpl. induction places as [| k places IH]; simpl.
  - destruct multiplier; try exact I. unfold has_sign; simpl.
    destruct (Qlt_le_dec 0 q) as [L%Qlt_Rlt |]; trivial. now rewrite number_is, <- rational_zero.
  - generalize (literal_has_sign xs ls H k), IH.
    destruct (nth k _ _) as [a []], (fold_right _ _ places) as [b []];
      unfold has_sign; simpl; intros; trivial; nra.
Qed.

Lemma by_sum ls summands : comes_to_absurdity (sign_of_total ls summands) = true ->
  forall xs, ~ literals_hold xs ls.
Proof.
  intros absurd xs H. assert (K : has_sign xs (sign_of_total ls summands)).
  { clear absurd. induction summands as [| s rest IH]; [reflexivity | simpl].
    generalize (summand_has_sign xs ls s H), IH.
    destruct (sign_of_summand ls s) as [a []], (sign_of_total ls rest) as [b []];
      unfold has_sign; simpl; intros; trivial; lra. }
  destruct (sign_of_total ls summands) as [e []]; try discriminate.
  apply (expands_to_zero xs) in absurd. unfold has_sign in K; simpl in *; lra.
Qed.

Inductive formula :=
  | Atom (k : nat) | Truth | Falsity | Not (a : formula)
  | And (a b : formula) | Or (a b : formula) | Implies (a b : formula).
Fixpoint formula_holds (atoms : list Prop) (f : formula) : Prop :=
  match f with
  | Atom k => nth k atoms True
  | Truth => True
  | Falsity => False
  | Not a => ~ formula_holds atoms a
  | And a b => formula_holds atoms a /\ formula_holds atoms b
  | Or a b => formula_holds atoms a \/ formula_holds atoms b
  | Implies a b => formula_holds atoms a -> formula_holds atoms b
  end.
Fixpoint entails atoms (premises : list formula) (goal : formula) : Prop :=
  match premises with
  | [] => formula_holds atoms goal
  | f :: rest => formula_holds atoms f -> entails atoms rest goal
  end.
Strategy expand [formula_holds entails nth].

(* Whether a case, which gives truth values to some atoms, settles that f has the value t. *)
Fixpoint settles (case : nat -> option bool) (t : bool) (f : formula) : bool :=
  match f with
  | Atom k => match case k with Some u => Bool.eqb t u | None => false end
  | Truth => t
  | Falsity => negb t
  | Not a => settles case (negb t) a
  | And a b => (if t then andb else orb) (settles case t a) (settles case t b)
  | Or a b => (if t then orb else andb) (settles case t a) (settles case t b)
  | Implies a b => (if t then orb else andb) (settles case (negb t) a) (settles case t b)
  end.
Inductive cases := Broken (k : nat) | Split (k : nat) (if_so if_not : cases).
Fixpoint closes (fs : list formula) (case : nat -> option bool) (tree : cases) : bool :=
  match tree with
  | Broken k => settles case false (nth k fs Truth)
  | Split k if_so if_not =>
      closes fs (fun j => if (j =? k)%nat then Some true else case j) if_so &&
      closes fs (fun j => if (j =? k)%nat then Some false else case j) if_not
  end.
Definition describes (atoms : list Prop) (case : nat -> option bool) : Prop :=
  forall k t, case k = Some t -> if t then nth k atoms True else ~ nth k atoms True.

Lemma settled atoms case f : describes atoms case -> forall t, settles case t f = true ->
  if t then formula_holds atoms f else ~ formula_holds atoms f.
Proof.
  intro D; induction f; intros t H; simpl in *.
  1: { apply D. destruct (case k); [apply Bool.eqb_prop in H |]; congruence. }
  1, 2: now destruct t.
  1: { specialize (IHf _ H). destruct t; simpl in *; tauto. }
  all: generalize (IHf1 true), (IHf1 false), (IHf2 true), (IHf2 false); destruct t; simpl in *;
    rewrite ?Bool.andb_true_iff, ?Bool.orb_true_iff in H; tauto.
Qed.

Lemma closed_cases atoms fs tree : Forall (formula_holds atoms) fs ->
  forall case, describes atoms case -> closes fs case tree = true -> False.
Proof.
  intro all. induction tree as [k | k if_so IH1 if_not IH2]; simpl; intros case D H.
  - apply (settled atoms case _ D false H).
    destruct (nth_in_or_default k fs Truth) as [? | ->]; [| exact I].
    rewrite Forall_forall in all; auto.
  - apply andb_prop in H as [H1 H2].
    destruct (classic (nth k atoms True)); [refine (IH1 _ _ H1) | refine (IH2 _ _ H2)];
      intros j t; destruct (Nat.eqb_spec j k) as [-> |]; try apply D; now intros [= <-].
Qed.

Lemma by_cases premises goal tree : closes (Not goal :: premises) (fun _ => None) tree = true ->
  forall atoms, entails atoms premises goal.
Proof.
  intros H atoms. assert (K : Forall (formula_holds atoms) premises -> formula_holds atoms goal).
  { intro all. apply NNPP; intro N.
    refine (closed_cases atoms _ tree _ _ _ H); [auto | discriminate]. }
  clear H. induction premises; simpl; auto.
Qed.

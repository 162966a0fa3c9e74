(* The rule `enclosure`. The certificate gives each part an interval, and Coq checks its ends. *)
Definition within (x : R) (lo hi : Q) : Prop := Q2R lo <= x <= Q2R hi.

(* That each pair of fractions is in order. *)
Definition ordered : list (Q * Q) -> bool := forallb (fun ends => Qle_bool (fst ends) (snd ends)).

Ltac to_reals :=
  unfold within, ordered; cbn [forallb fst snd]; intros;
  repeat match goal with
  | H : (_ && _)%bool = true |- _ => apply andb_prop in H as [? ?]
  | H : Qle_bool _ _ = true |- _ => apply Qle_bool_imp_le, Qle_Rle in H
  | H : (_ < _)%Q |- _ => apply Qlt_Rlt in H
  end;
  repeat rewrite ?Q2R_plus, ?Q2R_mult, ?Q2R_opp, ?rational_zero, ?rational_one in *.

Lemma within_number q : within (number q) q q.
Proof. rewrite number_is. to_reals; lra. Qed.

Lemma within_point {x q} : within x q q -> x = number q.
Proof. rewrite number_is. to_reals; lra. Qed.

Lemma within_wider {x a b} lo hi : within x a b -> ordered [(lo, a); (b, hi)] = true ->
  within x lo hi.
Proof. to_reals; lra. Qed.

Lemma within_neg {x a b} lo hi : within x a b ->
  ordered [(lo, - b); (- a, hi)]%Q = true -> within (- x) lo hi.
Proof. to_reals; lra. Qed.

Lemma within_add {x a b y c d} lo hi : within x a b -> within y c d ->
  ordered [(lo, a + c); (b + d, hi)]%Q = true -> within (x + y) lo hi.
Proof. to_reals; lra. Qed.

Lemma product_between lo hi x a b y : a <= x <= b -> lo <= a * y <= hi -> lo <= b * y <= hi ->
  lo <= x * y <= hi.
Proof. destruct (Rle_dec 0 y); nra. Qed.

Lemma within_mul {x a b y c d} lo hi : within x a b -> within y c d ->
  ordered [(lo, a * c); (lo, a * d); (lo, b * c); (lo, b * d);
           (a * c, hi); (a * d, hi); (b * c, hi); (b * d, hi)]%Q = true -> within (x * y) lo hi.
Proof.
  to_reals. apply (product_between _ _ x (Q2R a) (Q2R b)); trivial;
    rewrite Rmult_comm; apply (product_between _ _ y (Q2R c) (Q2R d)); lra.
Qed.

Lemma strictly a b : negb (Qle_bool b a) = true -> Q2R a < Q2R b.
Proof. intro H. apply Qlt_Rlt, Qnot_le_lt. intros K%Qle_bool_iff. now rewrite K in H. Qed.

Lemma within_inv {x a b} lo hi : within x a b -> negb (Qle_bool (a * b) 0) = true ->
  ordered [(lo, / b); (/ a, hi)]%Q = true -> within (/ x) lo hi.
Proof.
  intros H apart%strictly; revert H. to_reals. rewrite rational_inverse in *.
  assert (falls : forall u v, u <= v -> 0 < u * v -> / v <= / u).
  { intros u v L P. apply (Rmult_le_reg_r _ _ _ P).
    replace (/ v * (u * v)) with u by (field; nra).
    now replace (/ u * (u * v)) with v by (field; nra). }
  assert (0 < Q2R a \/ Q2R b < 0) by (destruct (Rlt_dec 0 (Q2R a)); [auto | right; nra]).
  assert (/ Q2R b <= / x /\ / x <= / Q2R a) by (split; apply falls; nra). lra.
Qed.

Lemma within_abs {x a b} lo hi : within x a b ->
  (Qle_bool lo 0 || Qle_bool lo a || Qle_bool lo (- b))%bool = true ->
  ordered [(- a, hi); (b, hi)]%Q = true -> within (Rabs x) lo hi.
Proof.
  intros H [[L | L]%Bool.orb_prop | L]%Bool.orb_prop; revert H;
    to_reals; unfold Rabs; destruct (Rcase_abs x); lra.
Qed.

Lemma within_max {x a b y c d} lo hi : within x a b -> within y c d ->
  (Qle_bool lo a || Qle_bool lo c)%bool = true ->
  ordered [(b, hi); (d, hi)] = true -> within (Rmax x y) lo hi.
Proof.
  intros X Y [L | L]%Bool.orb_prop; revert X Y; to_reals; unfold Rmax; destruct (Rle_dec x y); lra.
Qed.

Lemma within_min {x a b y c d} lo hi : within x a b -> within y c d ->
  (Qle_bool b hi || Qle_bool d hi)%bool = true ->
  ordered [(lo, a); (lo, c)] = true -> within (Rmin x y) lo hi.
Proof.
  intros X Y [L | L]%Bool.orb_prop; revert X Y; to_reals; unfold Rmin; destruct (Rle_dec x y); lra.
Qed.

Lemma whole_number k : Q2R (k # 1) = IZR k.
Proof. now rewrite <- number_is. Qed.

Lemma within_floor {x a b} (lo hi : Z) : within x a b -> negb (Qle_bool ((hi # 1) + 1) b) = true ->
  ordered [(lo # 1, a)] = true -> within (floor x) (lo # 1) (hi # 1).
Proof.
  intros H below%strictly; revert H. to_reals. rewrite !whole_number in *.
  destruct (axiom_floor x), (fact_gap (integer_literal lo) (integer_floor x)),
    (fact_gap (integer_floor x) (integer_literal hi)); lra.
Qed.

Lemma within_sqrt {x a b} lo hi : within x a b ->
  ordered [(0, lo); (0, hi); (lo * lo, a); (b, hi * hi)]%Q = true -> within (sqrt x) lo hi.
Proof.
  to_reals. rewrite <- (sqrt_square (Q2R lo)), <- (sqrt_square (Q2R hi)) by trivial.
  split; apply sqrt_le_1_alt; lra.
Qed.

(* exp x is at least 1 + x, and is the square of exp (x/2). Squares are rounded down to the grid. *)
Fixpoint below_exp (halvings : nat) (grid : positive) (x : Q) : Q :=
  match halvings with
  | O => 1 + x
  | S k => let y := below_exp k grid (x * (1 # 2)) in
           if Qle_bool 0 y then Qfloor (y * y * (Zpos grid # 1)) # grid else 0
  end.

Lemma below_exp_is_below k grid x : Q2R (below_exp k grid x) <= exp (Q2R x).
Proof.
  revert x; induction k as [| k IH]; intro x; cbn [below_exp].
  - to_reals. apply exp_ineq1_le.
  - specialize (IH (x * (1 # 2))%Q). set (y := below_exp k _ _) in *.
    destruct (Qle_bool 0 y) eqn:sign; [| rewrite rational_zero; left; apply exp_pos].
    generalize (Qle_Rle _ _ (Qfloor_le (y * y * (Zpos grid # 1)))).
    generalize (Qfloor (y * y * (Zpos grid # 1))); intro m. unfold inject_Z.
    to_reals. rewrite !whole_number in *. apply Rle_trans with (Q2R y * Q2R y).
    + assert (G : 0 < IZR (Zpos grid)) by now apply IZR_lt. unfold Q2R at 1; simpl.
      apply (Rmult_le_reg_r _ _ _ G). rewrite Rmult_assoc, Rinv_l; lra.
    + replace (Q2R x) with (Q2R x * Q2R (1 # 2) + Q2R x * Q2R (1 # 2))
      by (unfold Q2R at 2 4; simpl; lra).
      rewrite exp_plus. nra.
Qed.

Lemma exp_rises x y : x <= y -> exp x <= exp y.
Proof. intros [L | ->]; [left; now apply exp_increasing | lra]. Qed.

Lemma above_exp k grid x u : 0 <= u -> 1 <= u * Q2R (below_exp k grid (- x)) -> exp (Q2R x) <= u.
Proof.
  intros U H. pose proof (below_exp_is_below k grid (- x)) as B. rewrite Q2R_opp in B.
  assert (exp (Q2R x) * exp (- Q2R x) = 1) by now rewrite <- exp_plus, Rplus_opp_r, exp_0.
  apply (Rmult_le_reg_r _ _ _ (exp_pos (- Q2R x))). nra.
Qed.

Lemma within_exp {x a b} k grid lo hi : within x a b ->
  ordered [(lo, below_exp k grid a); (0, hi); (1, hi * below_exp k grid (- b))]%Q = true ->
  within (exp x) lo hi.
Proof.
  to_reals. generalize (below_exp_is_below k grid a), (above_exp k grid b (Q2R hi)).
  generalize (exp_rises (Q2R a) x), (exp_rises x (Q2R b)). lra.
Qed.

Lemma within_log {x a b} k grid lo hi : within x a b ->
  ordered [(0, a); (1, a * below_exp k grid (- lo)); (b, below_exp k grid hi)]%Q = true ->
  within (ln x) lo hi.
Proof.
  to_reals. assert (exp (Q2R lo) <= Q2R a) by now apply (above_exp k grid).
  generalize (below_exp_is_below k grid hi), (exp_pos (Q2R lo)), (exp_ln x).
  generalize (exp_increasing (ln x) (Q2R lo)), (exp_increasing (Q2R hi) (ln x)). lra.
Qed.

(* Powers, conditionals, sums and products are first rewritten into the operations above. *)
Lemma within_equal {x y lo hi} : x = y -> within y lo hi -> within x lo hi.
Proof. now intros ->. Qed.

Lemma power_at_point x {y q} : within y q q -> power x y = power x (number q).
Proof. now intros ->%within_point. Qed.

Lemma power_of_one x : power x 1 = x.
Proof. rewrite power_integer. simpl; ring. Qed.

Lemma power_of_even x k : power x (IZR (Zpos k~0)) = power (x * x) (IZR (Zpos k)).
Proof. rewrite !power_integer; simpl. rewrite Pos2Nat.inj_xO, pow_mult. f_equal; ring. Qed.

Lemma power_of_odd x k : power x (IZR (Zpos k~1)) = x * power (x * x) (IZR (Zpos k)).
Proof.
  rewrite <- power_of_even, !power_integer. unfold powerRZ.
  now rewrite Pos2Nat.inj_xI, Pos2Nat.inj_xO.
Qed.

Lemma power_of_positive {x a b} y : within x a b -> negb (Qle_bool a 0) = true ->
  power x y = exp (y * ln x).
Proof. intros H P%strictly; revert H. to_reals. symmetry; apply axiom_power; lra. Qed.

Lemma power_at_zero {x y c d} : within x 0 0 -> within y c d -> negb (Qle_bool c 0) = true ->
  power x y = 0.
Proof. intros ->%within_point H P%strictly; revert H. to_reals. apply axiom_power_of_zero; lra. Qed.

(* x to the power p/q is r, if x to the power p is r to the power q. *)
Lemma power_exactly {x a y p q r c v} : within x a a -> within y (p # q) (p # q) -> within r c c ->
  within (power x (IZR p)) v v -> within (power r (IZR (Zpos q))) v v ->
  (negb (Qle_bool a 0) && negb (Qle_bool c 0))%bool = true -> power x y = r.
Proof.
  intros X Y C L%within_point U%within_point [A%strictly B%strictly]%andb_prop.
  rewrite rational_zero in *. unfold within in *. rewrite <- U, <- !axiom_power in L by lra.
  apply exp_inv in L. rewrite <- axiom_power, <- (exp_ln r) by lra. f_equal.
  replace y with (IZR p / IZR (Zpos q)) by (unfold Q2R in Y; simpl in Y; lra).
  assert (G : IZR (Zpos q) <> 0) by now apply not_0_IZR.
  apply (Rmult_eq_reg_l (IZR (Zpos q))); trivial. rewrite <- L. now field.
Qed.

Lemma log2_exactly k {x v} : within x v v -> within (power 2 (IZR k)) v v -> log2 x = IZR k.
Proof.
  intros ->%within_point <-%within_point. unfold log2. rewrite <- axiom_power, ln_exp by lra.
  field. pose proof ln_lt_2; lra.
Qed.

Lemma limits_at_points (F : R -> R -> (R -> R) -> R) {lo hi a b} f :
  within lo a a -> within hi b b -> F lo hi f = F (number a) (number b) f.
Proof. now intros ->%within_point ->%within_point. Qed.

Lemma sum_of_none (a b : Z) f : (b <? a)%Z = true -> Sum (IZR a) (IZR b) f = 0.
Proof. intros H%Z.ltb_lt%IZR_lt. auto using axiom_empty_sum, integer_literal. Qed.

Lemma sum_of_more (a b : Z) f : (a <=? b)%Z = true ->
  Sum (IZR a) (IZR b) f = Sum (IZR a) (IZR (b - 1)) f + f (IZR b).
Proof.
  intros H%Z.leb_le%IZR_le. rewrite minus_IZR. auto using axiom_last_term, integer_literal.
Qed.

Lemma prod_of_none (a b : Z) f : (b <? a)%Z = true -> Prod (IZR a) (IZR b) f = 1.
Proof. intros H%Z.ltb_lt%IZR_lt. auto using axiom_empty_product, integer_literal. Qed.

Lemma prod_of_more (a b : Z) f : (a <=? b)%Z = true ->
  Prod (IZR a) (IZR b) f = Prod (IZR a) (IZR (b - 1)) f * f (IZR b).
Proof.
  intros H%Z.leb_le%IZR_le. rewrite minus_IZR. auto using axiom_last_factor, integer_literal.
Qed.

Lemma within_pi : within PI (31415926535 # 10000000000) (31415926536 # 10000000000).
Proof.
  generalize (Machin.PI_2_3_7_ineq 5). cbn [sum_f_R0 Nat.mul Nat.add].
  unfold within, Q2R, tg_alt, Machin.PI_2_3_7_tg, Ratan_seq. rewrite !INR_IZR_INZ.
  cbn [Nat.mul Nat.add Z.of_nat Pos.of_succ_nat Pos.succ pow Qnum Qden]. lra.
Qed.

Lemma rule_enclosure_le {x a b y c d} : within x a b -> within y c d -> Qle_bool b c = true ->
  x <= y.
Proof. to_reals; lra. Qed.

Lemma rule_enclosure_lt {x a b y c d} : within x a b -> within y c d ->
  negb (Qle_bool c b) = true -> x < y.
Proof. intros X Y L%strictly. revert X Y. to_reals; lra. Qed.

(* What is known of the points that a law draws. *)
Lemma surely_true {T} (P : Law T) : surely (fun _ => True) P.
Proof. now intros ? ?. Qed.

Lemma surely_certain {T} (Q : T -> Prop) {x} : Q x -> surely Q (certain x).
Proof. now intros H p y [[= _ <-] | []]. Qed.

Lemma surely_and_then {T U} (Q : T -> Prop) (Q' : U -> Prop) P next :
  surely Q P -> (forall x, Q x -> surely Q' (next x)) -> surely Q' (and_then P next).
Proof. intros first H r y (p & x & q & I & J & _)%in_joined. exact (H x (first _ _ I) _ _ J). Qed.

Lemma surely_ite {T} c {Q Q' : T -> Prop} {P P'} : surely Q P -> surely Q' P' ->
  surely (fun x => ite c (Q x) (Q' x)) (ite c P P').
Proof. unfold ite. now destruct (decide c). Qed.

Lemma surely_weighted {lo hi} weight : integer lo -> integer hi ->
  surely (fun k => integer k /\ lo <= k <= Rmax lo hi /\ (k = lo \/ weight k <> 0))
         (weighted lo hi weight).
Proof.
  intros L U. pose proof (Rmax_l lo hi). pose proof (Rmax_r lo hi).
  unfold weighted. destruct (decide _) as [proper |]; [| apply surely_certain; intuition lra].
  intros p x ([q k] & (_ & I & B)%(in_range L U) & J)%in_flat_map. clear proper.
  unfold ite in J; simpl in J. destruct (decide _) as [positive |]; [| destruct J].
  destruct J as [[= _ <-] | []]. repeat split; trivial; try lra.
  right; intro zero. rewrite zero in positive. lra.
Qed.

Lemma weighted_integer {lo hi} weight : integer lo -> integer hi ->
  surely integer (weighted lo hi weight).
Proof. intros L U p k I. apply (surely_weighted weight L U _ _ I). Qed.

Lemma drawn_weighted {lo hi} weight : integer lo -> integer hi ->
  surely (fun k => lo <= k <= Rmax lo hi) (weighted lo hi weight).
Proof. intros L U p k I. apply (surely_weighted weight L U _ _ I). Qed.

Lemma drawn_coin weight : surely (fun k => 0 <= k <= 1) (weighted 0 1 weight).
Proof.
  intros p k I%(drawn_weighted weight (integer_literal _) (integer_literal _)).
  rewrite Rmax_right in I; lra.
Qed.

Lemma drawn_signs a b : surely (fun k => -1 <= k <= 1 /\ k <> 0)
  (weighted (-1) 1 (fun k => ite (k = 1) a (ite (k = -1) b 0))).
Proof.
  intros p k (_ & B & W)%(surely_weighted _ (integer_literal _) (integer_literal _)).
  rewrite Rmax_right in B by lra. split; trivial. intros ->. rewrite !ite_false in W; lra.
Qed.

Lemma surely_draws A n P (Q : R -> carrier A -> Prop) count :
  (forall i, integer i -> surely (Q i) (P i)) ->
  surely (fun s => size s = IZR n /\
                   forall i, integer i -> 1 <= i <= IZR n -> i <= INR count -> Q i (index s i))
         (draws A n P count).
Proof.
  intro H. induction count as [| k IH].
  - apply surely_certain. split; trivial. simpl; intros; lra.
  - pose proof (integer_add (integer_count k) (integer_literal 1)) as next.
    apply (surely_and_then _ _ _ _ IH). intros s [Z earlier].
    apply (surely_and_then _ _ _ _ (H _ next)). intros w W. apply surely_certain. split; trivial.
    intros i I B. rewrite S_INR. intro K. destruct (fact_read s w i next) as [hit miss].
    destruct (fact_gap I (integer_count k)).
    + rewrite miss by lra. auto.
    + rewrite hit by lra. now replace i with (INR k + 1) by lra.
Qed.

Lemma drawn_product A {n} P (Q : R -> carrier A -> Prop) : integer n ->
  (forall i, integer i -> surely (Q i) (P i)) ->
  surely (fun s => size s = n /\ forall i, integer i -> 1 <= i <= n -> Q i (index s i))
         (product A n P).
Proof.
  intros [m ->] H p s I. unfold product in I. rewrite whole_part in I.
  destruct (surely_draws _ _ _ _ _ H _ _ I) as [Z K]. split; trivial. intros i J B.
  apply K; trivial.
  rewrite INR_IZR_INZ. apply (Rle_trans _ _ _ (proj2 B)), IZR_le. lia.
Qed.

Lemma drawn_size A {n} P : integer n -> surely (fun s => size s = n) (product A n P).
Proof.
  intros N p s I. apply (drawn_product A P _ N (fun i _ => surely_true (P i)) _ _ I).
Qed.

Lemma product_entries (A : Space) (Q : A -> Prop) {n} P : integer n -> Q (some_point A) ->
  (forall i, integer i -> surely Q (P i)) -> surely (entries Q) (product A n P).
Proof.
  intros N fixed H p s I i. destruct (drawn_product A P (fun _ => Q) N H _ _ I) as [<- K].
  destruct (classic (integer i /\ 1 <= i <= size s)) as [[] |]; [auto | now rewrite fixed_outside].
Qed.

(* Independence: a fresh point and a drawn one can trade places. *)
Lemma mean_of_draws A n P k f : E (draws A n P (S k)) f =
  E (draws A n P k) (fun s => E (P (INR k + 1)) (fun w => f (update s (INR k + 1) w))).
Proof.
  unfold E; simpl. rewrite total_joined. apply total_eq; intros.
  rewrite total_joined. apply total_eq; intros. simpl; ring.
Qed.

Ltac same_updates :=
  apply samples_equal; [reflexivity |]; intros j J; unfold size in J; simpl in *;
  rewrite !(ite_true _ _ _ J); unfold ite; repeat destruct (decide _); try reflexivity; lra.

Lemma axiom_swap A P (f : Sample A -> A -> R) i n : integer i -> integer n -> 1 <= i <= n ->
  E (product A n P) (fun s => E (P i) (fun w => f s w)) =
  E (product A n P) (fun s => E (P i) (fun w => f (update s i w) (index s i))).
Proof.
  intros I [m ->] [L U]. unfold product. rewrite whole_part.
  assert (K : i <= INR (Z.to_nat m)).
  { rewrite INR_IZR_INZ. apply (Rle_trans _ _ _ U), IZR_le. lia. }
  revert f K. induction (Z.to_nat m) as [| k IH]; intros f K; [simpl in K; lra |].
  rewrite S_INR in K. rewrite !mean_of_draws.
  pose proof (integer_add (integer_count k) (integer_literal 1)) as last.
  destruct (fact_gap I (integer_count k)) as [earlier | latest].
  - transitivity (E (draws A m P k) (fun s =>
      E (P i) (fun w => E (P (INR k + 1)) (fun u => f (update s (INR k + 1) u) w)))).
    { apply total_eq; intros. apply rule_exchange. }
    rewrite IH by lra. apply total_eq; intros ? s _. unfold E. rewrite rule_exchange.
    apply total_eq; intros ? u _. apply total_eq; intros ? w _. f_equal; [same_updates |].
    symmetry. apply (fact_read _ _ _ last). lra.
  - replace (INR k + 1) with i by lra. apply total_eq.
    intros ? s [Z _]%(surely_draws _ _ _ _ _ (fun j _ => surely_true (P j))).
    unfold E. rewrite rule_exchange.
    apply total_eq; intros ? u _. apply total_eq; intros ? w _. f_equal; [same_updates |].
    symmetry. apply (fact_read _ _ _ I). lra.
Qed.

Lemma total_of_shares (share f : R -> R) (l : list (R * R)) :
  (forall p k, In (p, k) l -> p = 1 /\ 0 <= share k) ->
  total (flat_map (fun a => ite (0 < share (snd a)) [(share (snd a), snd a)] []) l) f =
  total l (fun k => share k * f k).
Proof.
  induction l as [| [p k] l IH]; simpl; intro H; trivial.
  destruct (H p k) as [-> sign]; auto. rewrite <- IH by auto.
  unfold ite at 1. destruct (decide _); simpl; [| replace (share k) with 0 by lra]; ring.
Qed.

Lemma axiom_weighted_mean weight f lo hi : integer lo -> integer hi ->
  (forall k, integer k -> lo <= k <= hi -> 0 <= weight k) /\ 0 < Sum lo hi weight ->
  E (weighted lo hi weight) f = Sum lo hi (fun k => weight k * f k) / Sum lo hi weight.
Proof.
  intros L U [signs positive]. unfold weighted. set (shares := flat_map _ _).
  assert (mean : forall g, total shares g = Sum lo hi (fun k => weight k * g k) / Sum lo hi weight).
  { intro g. unfold shares. rewrite (total_of_shares (fun k => weight k / Sum lo hi weight)).
    - rewrite (total_eq _ _ (fun k => / Sum lo hi weight * (weight k * g k)))
      by (intros; field; lra).
      rewrite (rule_linearity_mul _ eq_refl). apply Rmult_comm.
    - intros p k (-> & I & B)%(in_range L U). split; trivial.
      apply Rmult_le_pos; [auto | left; now apply Rinv_0_lt_compat]. }
  destruct (decide _) as [proper | improper]; [apply mean |]. elim improper; split.
  - intros p x (a & _ & J)%in_flat_map. unfold ite in J.
    destruct (decide _); [now destruct J as [[= <- _] | []] | destruct J].
  - rewrite mean. unfold Sum in *. rewrite (total_eq _ _ weight) by (intros; ring). field; lra.
Qed.

Lemma possible_iff {T} (P : Law T) x :
  0 < E P (fun w => ite (w = x) 1 0) <-> exists p, In (p, x) (points P).
Proof.
  unfold E. generalize (weights_positive _ P).
  enough ((forall p y, In (p, y) (points P) -> 0 < p) ->
          let chance := total (points P) (fun w => ite (w = x) 1 0) in
          (0 < chance /\ exists p, In (p, x) (points P)) \/
          (chance = 0 /\ ~ exists p, In (p, x) (points P))) as H.
  { intros [[] | []]%H; intuition lra. }
  induction (points P) as [| [q y] l IH]; simpl; intro H; [right; firstorder |].
  assert (0 < q) by eauto. destruct (classic (y = x)) as [-> | other].
  - rewrite ite_true by trivial. left; split; [| eauto]. destruct IH as [[] | []]; eauto; lra.
  - rewrite ite_false by trivial. destruct IH as [[? [p ?]] | [? N]]; [eauto | left | right].
    + split; [lra | eauto].
    + split; [lra |]. intros [p [[= _ ?] | ?]]; eauto.
Qed.

Lemma largest_point {T} (g : T -> R) (l : list (R * T)) : l <> [] ->
  exists q z, In (q, z) l /\ forall p y, In (p, y) l -> g y <= g z.
Proof.
  induction l as [| [p x] l IH]; [tauto | intros _]. destruct (classic (l = [])) as [-> | more].
  - exists p, x. split; [now left |]. intros ? ? [[= _ <-] | []]; lra.
  - destruct (IH more) as (q & z & I & top).
    destruct (Rle_dec (g x) (g z)); [exists q, z | exists p, x]; (split; [simpl; auto |]);
      intros ? ? [[= _ <-] | ?%top]; lra.
Qed.

Lemma axiom_largest_value {X} (P : Law X) g :
  exists z, 0 < E P (fun w => ite (w = z) 1 0) /\ E P g <= g z /\
            forall y, 0 < E P (fun w => ite (w = y) 1 0) -> g y <= g z.
Proof.
  destruct (largest_point g (points P)) as (q & z & I & top).
  { intro empty. generalize (weights_total _ P). rewrite empty; simpl; lra. }
  exists z. repeat split.
  - apply possible_iff; eauto.
  - rewrite <- (mean_of_constant P (g z)).
    apply (rule_lift_E_le P _ _ top (surely_true P)). auto.
  - intros y [p J]%possible_iff; eauto.
Qed.

(* An axiom that quantifies over a set has a second form, for a set such as the integers. *)
Lemma axiom_largest_value_within {X} (Q : X -> Prop) (P : Law X) g : surely Q P ->
  exists z, Q z /\ 0 < E P (fun w => ite (w = z) 1 0) /\ E P g <= g z /\
            forall y, Q y -> 0 < E P (fun w => ite (w = y) 1 0) -> g y <= g z.
Proof.
  intro H. destruct (axiom_largest_value P g) as (z & possible & above & top).
  exists z. repeat split; auto. apply possible_iff in possible as [p I]. eauto.
Qed.

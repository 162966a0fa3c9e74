(* Each term that the kernel calls an integer is one. *)
Lemma integer_literal k : integer (IZR k).
Proof. now exists k. Qed.

Lemma integer_add {a b} : integer a -> integer b -> integer (a + b).
Proof. intros [x ->] [y ->]. rewrite <- plus_IZR. apply integer_literal. Qed.

Lemma integer_sub {a b} : integer a -> integer b -> integer (a - b).
Proof. intros [x ->] [y ->]. rewrite <- minus_IZR. apply integer_literal. Qed.

Lemma integer_mul {a b} : integer a -> integer b -> integer (a * b).
Proof. intros [x ->] [y ->]. rewrite <- mult_IZR. apply integer_literal. Qed.

Lemma integer_neg {a} : integer a -> integer (- a).
Proof. intros [x ->]. rewrite <- opp_IZR. apply integer_literal. Qed.

Lemma integer_abs {a} : integer a -> integer (Rabs a).
Proof. intros [x ->]. rewrite <- abs_IZR. apply integer_literal. Qed.

Lemma integer_max {a b} : integer a -> integer b -> integer (Rmax a b).
Proof. now apply Rmax_case. Qed.

Lemma integer_min {a b} : integer a -> integer b -> integer (Rmin a b).
Proof. now apply Rmin_case. Qed.

Lemma integer_floor x : integer (floor x).
Proof. apply integer_literal. Qed.

Lemma integer_ceil x : integer (ceil x).
Proof. apply integer_neg, integer_literal. Qed.

Lemma integer_count k : integer (INR k).
Proof. rewrite INR_IZR_INZ. apply integer_literal. Qed.

Lemma whole_part k : Int_part (IZR k) = k.
Proof.
  destruct (base_Int_part (IZR k)) as [below above].
  assert (Int_part (IZR k) <= k)%Z by now apply le_IZR.
  assert (k - 1 < Int_part (IZR k))%Z by (apply lt_IZR; rewrite minus_IZR; lra).
  lia.
Qed.

Lemma power_integer x k : power x (IZR k) = powerRZ x k.
Proof. unfold power. rewrite ite_true, whole_part; auto using integer_literal. Qed.

Lemma power_natural x k : power x (IZR (Z.of_nat k)) = x ^ k.
Proof. now rewrite power_integer, pow_powerRZ. Qed.

Lemma integer_pow k {a} : integer a -> integer (power a (IZR (Z.of_nat k))).
Proof. intros [x ->]. rewrite power_natural, pow_IZR. apply integer_literal. Qed.

Lemma fact_gap {a b} : integer a -> integer b -> a <= b \/ b + 1 <= a.
Proof.
  intros [x ->] [y ->]. rewrite <- plus_IZR.
  destruct (Z_le_dec x y); [left | right]; apply IZR_le; lia.
Qed.

Lemma axiom_induction (holds : R -> Prop) lo : integer lo ->
  holds lo /\ (forall k, integer k -> lo <= k -> holds k -> holds (k + 1)) ->
  forall k, integer k -> lo <= k -> holds k.
Proof.
  intros [l ->] [base step] ? [k ->] H%le_IZR. pattern k.
  apply Z.le_ind with (n := l); trivial; [now intros ? ? -> |].
  intros m L IH. rewrite succ_IZR. auto using integer_literal, IZR_le.
Qed.

Lemma range_of_integers a b : range (IZR a) (IZR b) = count_from (IZR a) (Z.to_nat (b - a + 1)).
Proof. unfold range. now rewrite <- minus_IZR, <- plus_IZR, whole_part. Qed.

Lemma range_empty {lo hi} : integer lo -> integer hi -> hi < lo -> range lo hi = [].
Proof.
  intros [a ->] [b ->] H%lt_IZR. rewrite range_of_integers.
  now replace (Z.to_nat _) with O by lia.
Qed.

Lemma range_last {lo hi} : integer lo -> integer hi -> lo <= hi ->
  range lo hi = (1, hi) :: range lo (hi - 1).
Proof.
  intros [a ->] [b ->] H%le_IZR. rewrite <- minus_IZR, !range_of_integers.
  replace (Z.to_nat (b - a + 1)) with (S (Z.to_nat (b - 1 - a + 1))) by lia.
  simpl. rewrite INR_IZR_INZ, <- plus_IZR. do 3 f_equal. lia.
Qed.

Lemma in_range {lo hi p k} : integer lo -> integer hi -> In (p, k) (range lo hi) ->
  p = 1 /\ integer k /\ lo <= k <= hi.
Proof.
  intros [a ->] [b ->]. rewrite range_of_integers.
  generalize (le_n (Z.to_nat (b - a + 1))). generalize (Z.to_nat (b - a + 1)) at 1 3.
  induction n as [| n IH]; simpl; [tauto |]. intros L [[= <- <-] | I]; [| apply IH; trivial; lia].
  rewrite INR_IZR_INZ, <- plus_IZR. repeat split; try apply integer_literal; apply IZR_le; lia.
Qed.

Lemma axiom_empty_sum f lo hi : integer lo -> integer hi -> hi < lo -> Sum lo hi f = 0.
Proof. intros. unfold Sum. now rewrite range_empty. Qed.

Lemma axiom_last_term f lo hi : integer lo -> integer hi -> lo <= hi ->
  Sum lo hi f = Sum lo (hi - 1) f + f hi.
Proof. intros. unfold Sum. rewrite (@range_last lo hi) by trivial. simpl. ring. Qed.

Lemma axiom_empty_product f lo hi : integer lo -> integer hi -> hi < lo -> Prod lo hi f = 1.
Proof. intros. unfold Prod. now rewrite range_empty. Qed.

Lemma axiom_last_factor f lo hi : integer lo -> integer hi -> lo <= hi ->
  Prod lo hi f = Prod lo (hi - 1) f * f hi.
Proof. intros. unfold Prod. now rewrite (@range_last lo hi). Qed.

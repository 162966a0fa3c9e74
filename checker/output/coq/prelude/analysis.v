Lemma axiom_exp_of_sum x y : exp (x + y) = exp x * exp y.
Proof. apply exp_plus. Qed.

Lemma axiom_exp_above_tangent x : 1 + x <= exp x.
Proof. apply exp_ineq1_le. Qed.

Lemma axiom_exp_of_log x : 0 < x -> exp (ln x) = x.
Proof. apply exp_ln. Qed.

Lemma axiom_log2 x : 0 < x -> log2 x * ln 2 = ln x.
Proof. intro. unfold log2. field. pose proof ln_lt_2; lra. Qed.

Lemma axiom_sqrt x : 0 <= x -> 0 <= sqrt x /\ power (sqrt x) 2 = x.
Proof.
  split; [apply sqrt_pos |]. rewrite (power_natural _ 2 : power _ 2 = _). now apply pow2_sqrt.
Qed.

Lemma axiom_power x y : 0 < x -> exp (y * ln x) = power x y.
Proof.
  intro H. destruct (classic (integer y)) as [[k ->] | N].
  - now rewrite power_integer, powerRZ_Rpower.
  - unfold power. now rewrite ite_false, ite_true.
Qed.

Lemma axiom_power_zero x y : y = 0 -> power x y = 1.
Proof. intros ->. now rewrite power_integer. Qed.

Lemma axiom_power_of_zero y : 0 < y -> power 0 y = 0.
Proof.
  intro H. destruct (classic (integer y)) as [[k ->] | N].
  - apply lt_IZR in H. rewrite power_integer. destruct k; try lia. apply pow_i; lia.
  - unfold power. rewrite !ite_false; trivial; lra.
Qed.

Lemma axiom_power_step x k : integer k -> x <> 0 \/ 0 <= k -> power x (k + 1) = power x k * x.
Proof.
  intros [m ->]. rewrite <- plus_IZR, !power_integer. intros [H | H%le_IZR].
  - rewrite powerRZ_add by trivial. simpl; ring.
  - replace (m + 1)%Z with (Z.of_nat (S (Z.to_nat m))) by lia. rewrite <- (Z2Nat.id m H) at 2.
    rewrite <- !pow_powerRZ. simpl; ring.
Qed.

Lemma axiom_floor x : floor x <= x /\ x < floor x + 1.
Proof. unfold floor. destruct (base_Int_part x); lra. Qed.

Lemma axiom_ceil x : ceil x - 1 < x /\ x <= ceil x.
Proof. unfold ceil. destruct (axiom_floor (- x)); lra. Qed.

Lemma axiom_guarded_supremum {X} (counts : X -> Prop) g bound :
  (exists w, counts w) /\ (forall w, counts w -> g w <= bound) ->
  (forall w, counts w -> g w <= Sup counts g) /\ Sup counts g <= bound.
Proof.
  intros [[x counted] H]. unfold Sup. set (values := fun r => exists w, counts w /\ r = g w).
  assert (B : is_upper_bound values bound) by (intros r (w & W & ->); auto).
  destruct (decide _) as [proper | improper].
  - destruct (completeness _ _ _) as [s [upper least]]; simpl. split; auto.
    intros w W. apply upper. now exists w.
  - elim improper. split; [now exists bound | now exists (g x), x].
Qed.

Lemma axiom_guarded_supremum_within {X} (Q counts : X -> Prop) g bound :
  let top := Sup (fun w => Q w /\ counts w) g in
  (exists w, Q w /\ counts w) /\ (forall w, Q w -> counts w -> g w <= bound) ->
  (forall w, Q w -> counts w -> g w <= top) /\ top <= bound.
Proof. generalize (axiom_guarded_supremum (fun w => Q w /\ counts w) g bound). firstorder. Qed.

Lemma axiom_supremum (A : Space) (g : A -> R) bound : (forall w, g w <= bound) ->
  (forall w, g w <= Sup (fun _ => True) g) /\ Sup (fun _ => True) g <= bound.
Proof.
  intro H. destruct (axiom_guarded_supremum (fun _ => True) g bound); auto.
  split; auto. now exists (some_point A).
Qed.

Lemma axiom_supremum_within {X} (Q : X -> Prop) g bound point :
  Q point -> (forall w, Q w -> g w <= bound) ->
  (forall w, Q w -> g w <= Sup Q g) /\ Sup Q g <= bound.
Proof. intros. apply axiom_guarded_supremum; eauto. Qed.

(* The rule `monotone`: the mean value theorem, and two lemmas for each operation. *)
Notation slope := derivable_pt_lim (only parsing).
Notation continuous := continuity_pt (only parsing).

Lemma mean_value f d a b : a < b -> (forall x, a <= x <= b -> continuous f x) ->
  (forall x, a < x < b -> slope f x (d x)) -> exists c, a < c < b /\ f b - f a = d c * (b - a).
Proof.
  intros L C D.
  destruct (MVT f id a b (fun x p => exist _ _ (D x p)) (fun x _ => derivable_pt_id x) L C)
    as (x & p & e).
  - intros. apply derivable_continuous_pt, derivable_pt_id.
  - exists x; split; trivial. rewrite derive_pt_id in e. unfold id in e; simpl in e. lra.
Qed.

Lemma rule_monotone_le f d a b : a < b -> (forall x, a <= x <= b -> continuous f x) ->
  (forall x, a < x < b -> slope f x (d x) /\ 0 <= d x) -> f a <= f b.
Proof.
  intros L C D. destruct (mean_value f d a b L C) as (x & p & e); [apply D |].
  destruct (D x p); nra.
Qed.

Lemma rule_monotone_lt f d a b : a < b -> (forall x, a <= x <= b -> continuous f x) ->
  (forall x, a < x < b -> slope f x (d x) /\ 0 < d x) -> f a < f b.
Proof.
  intros L C D. destruct (mean_value f d a b L C) as (x & p & e); [apply D |].
  destruct (D x p); nra.
Qed.

Lemma slope_is {f x d e} : slope f x d -> d = e -> slope f x e.
Proof. now intros ? <-. Qed.

Lemma continuous_by_slope {f x d} : slope f x d -> continuous f x.
Proof. intro H. apply derivable_continuous_pt. now exists d. Qed.

Lemma slope_chain h {u x d e} : slope u x d -> slope h (u x) e ->
  slope (fun x => h (u x)) x (e * d).
Proof. apply derivable_pt_lim_comp. Qed.

Lemma continuous_chain h {u x} :
  continuous u x -> continuous h (u x) -> continuous (fun x => h (u x)) x.
Proof. apply continuity_pt_comp. Qed.

Lemma slope_constant c x : slope (fun _ => c) x 0.
Proof. apply derivable_pt_lim_const. Qed.

Lemma continuous_constant c x : continuous (fun _ => c) x.
Proof. exact (continuous_by_slope (slope_constant c x)). Qed.

Lemma slope_variable x : slope (fun x => x) x 1.
Proof. apply derivable_pt_lim_id. Qed.

Lemma continuous_variable x : continuous (fun x => x) x.
Proof. exact (continuous_by_slope (slope_variable x)). Qed.

Lemma slope_add {u v x du dv} : slope u x du -> slope v x dv ->
  slope (fun x => u x + v x) x (du + dv).
Proof. apply derivable_pt_lim_plus. Qed.

Lemma continuous_add {u v x} : continuous u x -> continuous v x ->
  continuous (fun x => u x + v x) x.
Proof. apply continuity_pt_plus. Qed.

Lemma slope_sub {u v x du dv} : slope u x du -> slope v x dv ->
  slope (fun x => u x - v x) x (du - dv).
Proof. apply derivable_pt_lim_minus. Qed.

Lemma continuous_sub {u v x} : continuous u x -> continuous v x ->
  continuous (fun x => u x - v x) x.
Proof. apply continuity_pt_minus. Qed.

Lemma slope_neg {u x du} : slope u x du -> slope (fun x => - u x) x (- du).
Proof. apply derivable_pt_lim_opp. Qed.

Lemma continuous_neg {u x} : continuous u x -> continuous (fun x => - u x) x.
Proof. apply continuity_pt_opp. Qed.

Lemma slope_mul {u v x du dv} : slope u x du -> slope v x dv ->
  slope (fun x => u x * v x) x (du * v x + u x * dv).
Proof. apply derivable_pt_lim_mult. Qed.

Lemma continuous_mul {u v x} : continuous u x -> continuous v x ->
  continuous (fun x => u x * v x) x.
Proof. apply continuity_pt_mult. Qed.

Lemma slope_div {u v x du dv} : slope u x du -> slope v x dv -> v x <> 0 ->
  slope (fun x => u x / v x) x ((du * v x - u x * dv) / power (v x) 2).
Proof.
  intros U V N. eapply slope_is; [apply (derivable_pt_lim_div u v); eauto |].
  rewrite (power_natural _ 2 : power _ 2 = _). unfold Rsqr. now field.
Qed.

Lemma slope_div_flat {u v x du} : slope u x du -> slope v x 0 -> v x <> 0 ->
  slope (fun x => u x / v x) x (du / v x).
Proof.
  intros U V N. apply (slope_is (slope_div U V N)).
  rewrite (power_natural _ 2 : power _ 2 = _). now field.
Qed.

Lemma continuous_div {u v x} : continuous u x -> continuous v x -> v x <> 0 ->
  continuous (fun x => u x / v x) x.
Proof. apply continuity_pt_div. Qed.

Lemma slope_exp {u x du} : slope u x du -> slope (fun x => exp (u x)) x (exp (u x) * du).
Proof. intro U. apply (slope_chain exp U), derivable_pt_lim_exp. Qed.

Lemma continuous_exp {u x} : continuous u x -> continuous (fun x => exp (u x)) x.
Proof. intro U. exact (continuous_chain exp U (continuous_by_slope (derivable_pt_lim_exp _))). Qed.

Lemma slope_log {u x du} : slope u x du -> 0 < u x -> slope (fun x => ln (u x)) x (du / u x).
Proof. intros U P. apply (slope_is (slope_chain ln U (derivable_pt_lim_ln _ P))), Rmult_comm. Qed.

Lemma continuous_log {u x} : continuous u x -> 0 < u x -> continuous (fun x => ln (u x)) x.
Proof.
  intros U P. exact (continuous_chain ln U (continuous_by_slope (derivable_pt_lim_ln _ P))).
Qed.

Lemma slope_sqrt {u x du} : slope u x du -> 0 < u x ->
  slope (fun x => sqrt (u x)) x (du / (2 * sqrt (u x))).
Proof.
  intros U P. apply (slope_is (slope_chain sqrt U (derivable_pt_lim_sqrt _ P))), Rmult_comm.
Qed.

Lemma continuous_sqrt {u x} : continuous u x -> 0 <= u x -> continuous (fun x => sqrt (u x)) x.
Proof. intros U P. now apply (continuous_chain sqrt U), continuity_pt_sqrt. Qed.

Lemma slope_of_natural_power k y : (0 <= k)%Z ->
  slope (fun y => power y (IZR k)) y (IZR k * power y (IZR (k - 1))).
Proof.
  intro H. rewrite <- (Z2Nat.id k H). generalize (Z.to_nat k); intro n.
  replace (fun y => power y _) with (fun y => y ^ n)
    by (extensionality z; now rewrite power_natural).
  apply (slope_is (derivable_pt_lim_pow y n)). destruct n as [| n]; [simpl; ring |].
  replace (Z.of_nat (S n) - 1)%Z with (Z.of_nat n) by lia.
  now rewrite power_natural, INR_IZR_INZ.
Qed.

Lemma slope_of_whole_power k y : (0 <=? k)%Z = true \/ y <> 0 ->
  slope (fun y => power y (IZR k)) y (IZR k * power y (IZR (k - 1))).
Proof.
  destruct (Z.leb_spec 0 k); [intro; now apply slope_of_natural_power |]. intros [[=] | N].
  assert (inverse : forall z, power z (IZR k) = 1 / power z (IZR (- k))).
  { intro. rewrite !power_integer, powerRZ_neg'. unfold Rdiv. rewrite Rinv_inv. ring. }
  replace (fun y => power y (IZR k)) with (fun y => 1 / power y (IZR (- k)))
    by (extensionality z; now rewrite inverse).
  assert (K : (0 <= - k)%Z) by lia. pose proof (powerRZ_NOR y k N).
  eapply slope_is; [apply (slope_div (slope_constant 1 y) (slope_of_natural_power _ y K)) |].
  - rewrite power_integer. now apply powerRZ_NOR.
  - cbv beta. rewrite !power_integer. unfold Z.sub.
    rewrite !powerRZ_add, powerRZ_neg', opp_IZR by trivial. simpl. now field.
Qed.

Lemma slope_whole k {u x du} : slope u x du -> (0 <=? k)%Z = true \/ u x <> 0 ->
  slope (fun x => power (u x) (IZR k)) x (IZR k * power (u x) (IZR (k - 1)) * du).
Proof. intros U H. exact (slope_chain _ U (slope_of_whole_power k _ H)). Qed.

Lemma continuous_whole k {u x} : continuous u x -> (0 <=? k)%Z = true \/ u x <> 0 ->
  continuous (fun x => power (u x) (IZR k)) x.
Proof.
  intros U H. exact (continuous_chain _ U (continuous_by_slope (slope_of_whole_power k _ H))).
Qed.

Lemma positive_nearby u x : continuous u x -> 0 < u x ->
  exists e, 0 < e /\ forall y, Rabs (y - x) < e -> 0 < u y.
Proof.
  intros C P. destruct (C _ P) as (e & positive & H). exists e; split; trivial. intros y near.
  destruct (Req_dec x y) as [<- | N]; trivial.
  assert (K : Rabs (u y - u x) < u x) by (apply H; repeat split; auto). apply Rabs_def2 in K; lra.
Qed.

Lemma slope_pow {u v x du dv} : slope u x du -> slope v x dv -> 0 < u x ->
  slope (fun x => power (u x) (v x)) x (power (u x) (v x) * (dv * ln (u x) + du * (v x / u x))).
Proof.
  intros U V P. destruct (positive_nearby u x (continuous_by_slope U) P) as (e & positive & H).
  apply (derivable_pt_lim_locally_ext (fun x => exp (v x * ln (u x))) _ x (x - e) (x + e));
    [lra | |].
  - intros. apply axiom_power, H, Rabs_def1; lra.
  - apply (slope_is (slope_exp (slope_mul V (slope_log U P)))).
    rewrite axiom_power by trivial. unfold Rdiv; ring.
Qed.

Lemma continuous_pow {u v x} : continuous u x -> continuous v x -> 0 < u x ->
  continuous (fun x => power (u x) (v x)) x.
Proof.
  intros U V P. destruct (positive_nearby u x U P) as (e & positive & H).
  apply (continuity_pt_locally_ext (fun x => exp (v x * ln (u x))) _ e); trivial.
  - intros. now apply axiom_power, H.
  - exact (continuous_exp (continuous_mul V (continuous_log U P))).
Qed.

(* The kernel leaves zeros and ones out of a derivative. *)
Ltac simplified := first [reflexivity | unfold Rdiv; ring | field].

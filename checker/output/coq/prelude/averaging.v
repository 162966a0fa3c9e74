(* Sums and expectations are both totals over weighted points, so they share their rules. *)
Ltac point_by_point l := induction l as [| [? ?] l IH]; simpl; [| rewrite ?IH]; try ring.

Lemma rule_linearity_add {T} {l : list (R * T)} {f g u v} :
  total l f = u -> total l g = v -> total l (fun x => f x + g x) = u + v.
Proof. intros <- <-. point_by_point l. Qed.

Lemma rule_linearity_sub {T} {l : list (R * T)} {f g u v} :
  total l f = u -> total l g = v -> total l (fun x => f x - g x) = u - v.
Proof. intros <- <-. point_by_point l. Qed.

Lemma rule_linearity_neg {T} {l : list (R * T)} {f u} :
  total l f = u -> total l (fun x => - f x) = - u.
Proof. intros <-. point_by_point l. Qed.

Lemma rule_linearity_mul {T} {l : list (R * T)} c {f u} :
  total l f = u -> total l (fun x => c * f x) = c * u.
Proof. intros <-. point_by_point l. Qed.

Lemma total_itself {T} (l : list (R * T)) f : total l f = total l f.
Proof. reflexivity. Qed.

Lemma total_of_constant {T} (l : list (R * T)) c : total l (fun _ => c) = total l (fun _ => 1) * c.
Proof. point_by_point l. Qed.

Lemma mean_of_constant {T} (P : Law T) c : total (points P) (fun _ => c) = c.
Proof. rewrite total_of_constant, weights_total. ring. Qed.

Lemma sum_of_constant {lo hi} : integer lo -> integer hi ->
  forall c, total (range lo hi) (fun _ => c) = Rmax (hi - lo + 1) 0 * c.
Proof.
  intros [a ->] [b ->] c. rewrite range_of_integers, <- minus_IZR, <- plus_IZR.
  generalize (b - a + 1)%Z; intro k.
  assert (forall n, total (count_from (IZR a) n) (fun _ => c) = INR n * c) as ->.
  { induction n as [| n IH]; [simpl; ring |]. rewrite S_INR. simpl. rewrite IH. ring. }
  f_equal. rewrite INR_IZR_INZ.
  destruct (Z_le_dec 0 k); [rewrite Rmax_left | rewrite Rmax_right];
    try (apply IZR_le; lia); f_equal; lia.
Qed.

Lemma rule_exchange {T U} (l : list (R * T)) (m : list (R * U)) f :
  total l (fun x => total m (fun y => f x y)) = total m (fun y => total l (fun x => f x y)).
Proof.
  induction l as [| [p x] l IH]; simpl.
  - rewrite total_of_constant. ring.
  - symmetry. apply rule_linearity_add; [now apply rule_linearity_mul | now symmetry].
Qed.

Lemma total_le {T} (l : list (R * T)) f g :
  (forall p x, In (p, x) l -> 0 <= p /\ f x <= g x) -> total l f <= total l g.
Proof.
  induction l as [| [p x] l IH]; simpl; intro H; [lra |].
  destruct (H p x); auto. apply Rplus_le_compat; [nra | auto].
Qed.

Lemma total_eq {T} (l : list (R * T)) f g :
  (forall p x, In (p, x) l -> f x = g x) -> total l f = total l g.
Proof.
  induction l as [| [p x] l IH]; simpl; intro H; trivial. rewrite (H p x), IH; eauto.
Qed.

Lemma rule_lift_sum_le {lo hi} : integer lo -> integer hi -> forall f g,
  (forall k, integer k -> lo <= k <= hi -> f k <= g k) -> Sum lo hi f <= Sum lo hi g.
Proof.
  intros L U f g H. apply total_le. intros p k (-> & I & B)%(in_range L U). split; [lra | auto].
Qed.

Lemma rule_lift_sum_eq {lo hi} : integer lo -> integer hi -> forall f g,
  (forall k, integer k -> lo <= k <= hi -> f k = g k) -> Sum lo hi f = Sum lo hi g.
Proof. intros L U f g H. apply total_eq. intros p k (_ & I & B)%(in_range L U). auto. Qed.

(* [member] is what the sort of a drawn point says of it, and [drawn] what its law says. *)
Lemma rule_lift_E_le {T} (P : Law T) member drawn : surely member P -> surely drawn P -> forall f g,
  (forall x, member x -> drawn x -> f x <= g x) -> E P f <= E P g.
Proof.
  intros M D f g H. apply total_le. intros p x I. split; [| eauto].
  left. eapply weights_positive, I.
Qed.

Lemma rule_lift_E_eq {T} (P : Law T) member drawn : surely member P -> surely drawn P -> forall f g,
  (forall x, member x -> drawn x -> f x = g x) -> E P f = E P g.
Proof. intros M D f g H. apply total_eq. eauto. Qed.

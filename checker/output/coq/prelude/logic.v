(* The kernel's rules of logic are Coq's own. These lemmas serve `rewrite` and `unfold`. *)
Lemma rule_rewrite {T} (pattern : T -> Prop) {s t : T} : s = t -> pattern t -> pattern s.
Proof. now intros ->. Qed.

Lemma equal_at {T U} {f g : T -> U} {a b : T} : f = g -> a = b -> f a = g b.
Proof. now intros -> ->. Qed.

Lemma equivalent {P Q : Prop} : P = Q -> (P -> Q) /\ (Q -> P).
Proof. now intros ->. Qed.

Lemma ite_true {T} (P : Prop) (a b : T) : P -> ite P a b = a.
Proof. unfold ite; destruct (decide P); tauto. Qed.

Lemma ite_both {T} (Q : T -> Prop) (P : Prop) {a b : T} : Q a -> Q b -> Q (ite P a b).
Proof. unfold ite; now destruct (decide P). Qed.

(* The kernel denies [A /\ P] by saying that A implies the denial of P. *)
Lemma denial_of_part (P : Prop) : ~ P <-> ~ P.
Proof. tauto. Qed.

Lemma denial_of_conjunction (A : Prop) {D P : Prop} : (D <-> ~ P) -> ((A -> D) <-> ~ (A /\ P)).
Proof. tauto. Qed.

Lemma rule_unfold_exists {T} {P D : T -> Prop} : (forall x, D x <-> ~ P x) ->
  ((exists x, P x) -> ~ forall x, D x) /\ (~ (forall x, D x) -> exists x, P x).
Proof. intro H; split; [firstorder |]. intro N. apply NNPP. firstorder. Qed.

(* The rule `axiom`: the lemma of that name, given the hypotheses on the sorts of its arguments. *)
Ltac by_axiom lemma := first [exact lemma | match goal with H : _ |- _ => by_axiom (lemma H) end].

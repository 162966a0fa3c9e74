Lemma integer_size {A} (s : Sample A) : integer (size s).
Proof. apply integer_literal. Qed.

Lemma samples_equal {A} (s t : Sample A) : size s = size t ->
  (forall i, integer i /\ 1 <= i <= size s -> index s i = index t i) -> s = t.
Proof.
  destruct s as [n f F], t as [m g G]; unfold size; simpl. intros <-%eq_IZR H.
  assert (f = g) as <-.
  { extensionality i.
    destruct (classic (integer i /\ 1 <= i <= IZR n)); [auto | now rewrite F, G]. }
  f_equal. apply proof_irrelevance.
Qed.

Lemma fact_size_update {A} (s : Sample A) i w : size (update s i w) = size s.
Proof. reflexivity. Qed.

Lemma fact_size_sample A {n} entry : integer n -> size (sample A n entry) = n.
Proof. intros [k ->]. unfold size; simpl. now rewrite whole_part. Qed.

Lemma fact_read {A} (s : Sample A) {i} w j : integer i ->
  (j = i /\ 1 <= i <= size s -> index (update s i w) j = w) /\
  (~ (j = i /\ 1 <= i <= size s) -> index (update s i w) j = index s j).
Proof.
  intro I; unfold size; simpl; split.
  - intros [-> H]. rewrite !ite_true; auto.
  - intro H. destruct (classic (integer j /\ 1 <= j <= IZR (length_of s))) as [K | K].
    + rewrite ite_true, ite_false; trivial. intros ->; tauto.
    + now rewrite ite_false, fixed_outside.
Qed.

(* The last coordinate at which two samples differ. *)
Fixpoint difference_below {A} (s t : Sample A) (count : nat) : R :=
  match count with
  | O => 0
  | S k => ite (index s (INR count) = index t (INR count)) (difference_below s t k) (INR count)
  end.
Definition difference {A} (s t : Sample A) : R := difference_below s t (Z.to_nat (length_of s)).

Lemma integer_difference {A} (s t : Sample A) : integer (difference s t).
Proof.
  unfold difference. induction (Z.to_nat _); [apply integer_literal |].
  apply (ite_both integer); [assumption | apply integer_count].
Qed.

Lemma fact_extensionality {A} (s t : Sample A) :
  size s = size t /\ index s (difference s t) = index t (difference s t) -> s = t.
Proof.
  intros [sizes agree]. apply samples_equal; trivial. intros ? [[i ->] [L%le_IZR U%le_IZR]].
  assert (B : (i <= Z.of_nat (Z.to_nat (length_of s)))%Z) by lia. clear U.
  unfold difference in agree. induction (Z.to_nat _) as [| k IH]; [lia |].
  cbn [difference_below] in agree. unfold ite in agree. destruct (decide _) as [same | ]; [| tauto].
  destruct (Z.eq_dec i (Z.of_nat (S k))) as [-> | ]; [now rewrite <- INR_IZR_INZ |].
  apply IH; trivial; lia.
Qed.

Lemma axiom_equal_coordinates {A} (S T : Sample A) n :
  size S = n /\ size T = n /\ (forall i, integer i -> 1 <= i <= n -> index S i = index T i) ->
    S = T.
Proof. intros (<- & Z & H). apply samples_equal; auto. intros i []; auto. Qed.

Lemma axiom_comprehension A entry i n : integer i -> integer n -> 1 <= i <= n ->
  index (sample A n entry) i = entry i.
Proof. intros I [k ->] H; simpl. rewrite whole_part, ite_true; auto. Qed.

(* What the sort of a sample says of its points. *)
Lemma entries_listed {A : Space} (Q : A -> Prop) n entry :
  Q (some_point A) -> (forall i, integer i -> Q (entry i)) -> entries Q (listed A n entry).
Proof. intros fixed H i; simpl. unfold ite. destruct (decide _) as [[] |]; auto. Qed.

Lemma entries_update {A : Space} (Q : A -> Prop) {s} i {w} :
  Q (some_point A) -> entries Q s -> Q w -> entries Q (update s i w).
Proof. intros. apply entries_listed; trivial. intros. now apply ite_both. Qed.

Lemma entries_some_point {A : Space} (Q : A -> Prop) :
  Q (some_point A) -> entries Q (some_point (Samples A)).
Proof. intro. now apply entries_listed. Qed.

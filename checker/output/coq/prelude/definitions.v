From Coq Require Import QArith Qreals Qround Qminmax List Reals Lra Lia.
From Coq Require Import Classical FunctionalExtensionality.
Import ListNotations.
Open Scope R_scope.

(* Every number is one of Coq's reals. *)
Notation Real := R (only parsing).

Definition integer (x : R) : Prop := exists k : Z, x = IZR k.

(* [ite P a b] is a if P holds, and b if it does not. *)
Definition decide (P : Prop) : {P} + {~ P}.
Proof.
  destruct (ClassicalDedekindReals.sig_not_dec P); [left; now apply NNPP | now right].
Qed.
Definition ite {T : Type} (P : Prop) (a b : T) : T := if decide P then a else b.

Definition floor (x : R) : R := IZR (Int_part x).

Definition ceil (x : R) : R := - floor (- x).

Definition log2 (x : R) : R := ln x / ln 2.

(* x to the power y: for any x if y is an integer, and else for positive x. *)
Definition power (x y : R) : R :=
  ite (integer y) (powerRZ x (Int_part y)) (ite (0 < x) (Rpower x y) 0).

(* The sum of weight * f(point) over a list of weighted points. *)
Fixpoint total {T : Type} (points : list (R * T)) (f : T -> R) : R :=
  match points with
  | [] => 0
  | (weight, x) :: rest => weight * f x + total rest f
  end.

(* The integers from lo to hi, each of weight 1. *)
Fixpoint count_from (lo : R) (count : nat) : list (R * R) :=
  match count with
  | O => []
  | S k => (1, lo + INR k) :: count_from lo k
  end.
Definition range (lo hi : R) := count_from lo (Z.to_nat (Int_part (hi - lo + 1))).

Definition Sum (lo hi : R) (f : R -> R) : R := total (range lo hi) f.

Definition Prod (lo hi : R) (f : R -> R) : R :=
  fold_right (fun point rest => rest * f (snd point)) 1 (range lo hi).

(* The least upper bound of f over the points that count, if there is one. *)
Definition Sup {T : Type} (counts : T -> Prop) (f : T -> R) : R :=
  let values := fun r => exists x, counts x /\ r = f x in
  match decide (bound values /\ exists r, values r) with
  | left proper => proj1_sig (completeness values (proj1 proper) (proj2 proper))
  | right _ => 0
  end.

Definition Inf {T : Type} (counts : T -> Prop) (f : T -> R) : R := - Sup counts (fun x => - f x).

(* A space is any set that has a point. *)
Record Space := { carrier :> Type; some_point : carrier }.

Definition Reals : Space := {| carrier := R; some_point := 0 |}.

(* A sample has a point at each of 1..size. Reading it elsewhere gives one fixed point. *)
Record Sample (A : Space) := {
  length_of : Z;
  index : R -> A;
  fixed_outside : forall i, ~ (integer i /\ 1 <= i <= IZR length_of) -> index i = some_point A
}.
Arguments length_of {A}.
Arguments index {A}.
Definition size {A} (s : Sample A) : R := IZR (length_of s).

Lemma ite_false {T} (P : Prop) (a b : T) : ~ P -> ite P a b = b.
Proof. unfold ite; destruct (decide P); tauto. Qed.

Definition listed (A : Space) (n : Z) (entry : R -> A) : Sample A := {|
  length_of := n;
  index := fun i => ite (integer i /\ 1 <= i <= IZR n) (entry i) (some_point A);
  fixed_outside := fun i => ite_false _ _ _
|}.

(* The sample entry(1), ..., entry(n). *)
Definition sample (A : Space) (n : R) (entry : R -> A) : Sample A := listed A (Int_part n) entry.

(* The sample s with w in place of its i-th point. *)
Definition update {A} (s : Sample A) (i : R) (w : A) : Sample A :=
  listed A (length_of s) (fun j => ite (j = i) w (index s j)).

Definition Samples (A : Space) : Space :=
  {| carrier := Sample A; some_point := listed A 0 (fun _ => some_point A) |}.

Definition entries {A : Space} (Q : A -> Prop) (s : Sample A) : Prop := forall i, Q (index s i).

(* A law has finite support: it is a list of points with positive weights that add up to 1. *)
Record Law (T : Type) := {
  points : list (R * T);
  weights_positive : forall p x, In (p, x) points -> 0 < p;
  weights_total : total points (fun _ => 1) = 1
}.
Arguments points {T}.

Definition E {T} (P : Law T) (f : T -> R) : R := total (points P) f.

Definition Pr {T} (P : Law T) (event : T -> Prop) : R := E P (fun x => ite (event x) 1 0).

Definition surely {T} (Q : T -> Prop) (P : Law T) : Prop := forall p x, In (p, x) (points P) -> Q x.

(* The law that always draws x. *)
Definition certain {T} (x : T) : Law T.
Proof.
  refine {| points := [(1, x)] |}.
  - abstract (intros p y [[= <- _] | []]; lra).
  - abstract (simpl; lra).
Defined.

(* Draw x from P, and then draw from [next x]. The weights multiply. *)
Definition joined {T U} (first : list (R * T)) (next : T -> list (R * U)) : list (R * U) :=
  flat_map (fun a => map (fun b => (fst a * fst b, snd b)) (next (snd a))) first.
Lemma total_joined {T U} first (next : T -> list (R * U)) f :
  total (joined first next) f = total first (fun x => total (next x) f).
Proof.
  induction first as [| [p x] first IH]; simpl; trivial. rewrite <- IH.
  induction (next x) as [| [q y] rest IH']; simpl; [| rewrite IH']; ring.
Qed.
Lemma in_joined {T U} first (next : T -> list (R * U)) r y : In (r, y) (joined first next) ->
  exists p x q, In (p, x) first /\ In (q, y) (next x) /\ r = p * q.
Proof.
  intros ([p x] & I & ([q z] & [= <- <-] & J)%in_map_iff)%in_flat_map. now exists p, x, q.
Qed.
Definition and_then {T U} (P : Law T) (next : T -> Law U) : Law U.
Proof.
  refine {| points := joined (points P) (fun x => points (next x)) |}.
  - abstract (intros r y (p & x & q & I & J & ->)%in_joined;
              apply Rmult_lt_0_compat; eapply weights_positive; eassumption).
  - abstract (rewrite total_joined; etransitivity; [| apply (weights_total _ P)];
              f_equal; extensionality x; apply weights_total).
Defined.

(* The law of n independent points, of which the i-th is drawn from [P i]. *)
Fixpoint draws (A : Space) (n : Z) (P : R -> Law A) (count : nat) : Law (Sample A) :=
  match count with
  | O => certain (listed A n (fun _ => some_point A))
  | S k => and_then (draws A n P k) (fun s =>
           and_then (P (INR k + 1)) (fun w => certain (update s (INR k + 1) w)))
  end.
Definition product (A : Space) (n : R) (P : R -> Law A) : Law (Sample A) :=
  draws A (Int_part n) P (Z.to_nat (Int_part n)).

(* The law on lo..hi with probabilities in proportion to the weights, if that is a law. *)
Definition weighted (lo hi : R) (weight : R -> R) : Law R :=
  let share k := weight k / Sum lo hi weight in
  let shares :=
    flat_map (fun a => ite (0 < share (snd a)) [(share (snd a), snd a)] []) (range lo hi) in
  match decide ((forall p x, In (p, x) shares -> 0 < p) /\ total shares (fun _ => 1) = 1) with
  | left proper => Build_Law R shares (proj1 proper) (proj2 proper)
  | right _ => certain lo
  end.

(* A vector is a sample of numbers, continued by zeros. *)
Definition padded (u : Sample Reals) (j : R) : R := ite (j <= size u) (index u j) 0.

Definition VectorSum (lo hi : R) (f : R -> Sample Reals) : Sample Reals :=
  let longest := Sup (fun i => integer i /\ lo <= i <= Rmax lo hi) (fun i => size (f i)) in
  sample Reals (floor longest) (fun j => Sum lo hi (fun i => padded (f i) j)).

Definition VectorMean {T} (P : Law T) (f : T -> Sample Reals) : Sample Reals :=
  let longest := Sup (fun x => 0 < Pr P (fun y => y = x)) (fun x => size (f x)) in
  sample Reals (floor longest) (fun j => E P (fun x => padded (f x) j)).

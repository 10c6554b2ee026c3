package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.lower.Value.Primitive;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Operand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The locals and operand stack of a method being lowered. A long takes one stack entry. */
final class Frame {
  private final @Nullable Value[] locals;
  private final List<Value> stack = new ArrayList<>();

  /** Restores a frame from {@link #save}. */
  Frame(int maxLocals, @Nullable Value[] saved) {
    locals = Arrays.copyOf(saved, maxLocals);
    for (int i = maxLocals; i < saved.length; i++) {
      stack.add(Objects.requireNonNull(saved[i]));
    }
  }

  static int slots(Value value) {
    return value.operand().kind().bytes() / Integer.BYTES;
  }

  /** Returns the live locals, with null for the others, and then the stack. */
  @Nullable Value[] save(IntPredicate live) {
    @Nullable Value[] saved = new Value[locals.length + stack.size()];
    for (int i = 0; i < saved.length; i++) {
      saved[i] =
          i >= locals.length ? stack.get(i - locals.length) : live.test(i) ? locals[i] : null;
    }
    return saved;
  }

  void addReferences(List<Reference> to) {
    for (Value value : save(local -> true)) {
      if (value instanceof Reference reference) {
        to.add(reference);
      }
    }
  }

  Value local(int index) {
    return Objects.requireNonNull(locals[index]);
  }

  void setLocal(int index, Value value) {
    locals[index] = value;
  }

  void push(Value value) {
    stack.add(value);
  }

  void push(Operand operand) {
    stack.add(new Primitive(operand));
  }

  Value pop() {
    return stack.remove(stack.size() - 1);
  }

  /** Pops several values and returns them, the deepest first. */
  List<Value> pop(int count) {
    List<Value> top = stack.subList(stack.size() - count, stack.size());
    List<Value> values = List.copyOf(top);
    top.clear();
    return values;
  }

  /** Changes each entry of the stack that is some value. */
  void replace(Value old, Supplier<Value> next) {
    if (stack.contains(old)) {
      Collections.replaceAll(stack, old, next.get());
    }
  }

  Operand popOperand() {
    return pop().operand();
  }

  Reference popReference() {
    return (Reference) pop();
  }

  /** Pops the values that fill a number of the JVM's stack slots. */
  List<Value> popSlots(int slots) {
    int count = 0;
    for (int filled = 0; filled < slots; count++) {
      filled += slots(stack.get(stack.size() - 1 - count));
    }
    return pop(count);
  }

  /** Copies the top slots to a place some slots further down. */
  void duplicate(int slots, int skipped) {
    List<Value> top = popSlots(slots);
    List<Value> below = popSlots(skipped);
    stack.addAll(top);
    stack.addAll(below);
    stack.addAll(top);
  }
}

package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.lower.Value.Primitive;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One field of all members of a region, or all their elements. References are stored as ids. */
sealed interface Column {
  /** Reads at an index that is in bounds. */
  Value load(CodeBuilder code, Operand index);

  /**
   * Read-only values, known when compiling.
   *
   * @param references for a column of references, what each element is
   */
  record Fixed(ConstantTable values, @Nullable List<Reference> references, PointsToSet targets)
      implements Column {
    static Fixed ofPrimitives(String name, Object values) {
      return new Fixed(new ConstantTable(name, values), null, new PointsToSet());
    }

    static Fixed ofReferences(String name, List<Reference> references) {
      PointsToSet targets = new PointsToSet();
      references.forEach(targets::absorb);
      int[] ids =
          references.stream().mapToInt(each -> (int) ((Constant) each.operand()).bits()).toArray();
      return new Fixed(new ConstantTable(name, ids), references, targets);
    }

    @Override
    public Value load(CodeBuilder code, Operand index) {
      if (references == null) {
        return new Primitive(values.load(code, index));
      }
      return index instanceof Constant constant
          ? references.get((int) constant.bits())
          : targets.reference(values.load(code, index));
    }
  }

  /**
   * Storage that a lane may write. It remembers all that was stored: the targets of references, and
   * for a primitive that is watched, its one value until a second one shows up.
   */
  final class Mutable implements Column {
    private final Kind kind;
    final @Nullable PointsToSet targets;

    /** In a state, how its references are packed, which limits what they may point at. */
    @Nullable ReferenceCodes codes;

    private final @Nullable Variable variable;
    private final @Nullable Memory memory;
    private boolean watched;
    private @Nullable Constant only;
    private boolean stored;
    private boolean loaded;
    private final Map<PointsToSet.Component, Mutable> components = new LinkedHashMap<>();

    Mutable(boolean references, boolean watched, Variable variable) {
      this.kind = variable.kind();
      this.targets = references ? new PointsToSet() : null;
      this.watched = watched;
      this.variable = variable;
      this.memory = null;
    }

    Mutable(boolean references, Memory memory) {
      this.kind = memory.kind();
      this.targets = references ? new PointsToSet() : null;
      this.variable = null;
      this.memory = memory;
    }

    Value zero() {
      return targets == null ? new Primitive(new Constant(kind.widened(), 0)) : Reference.NULL;
    }

    int length() {
      return memory == null ? 1 : memory.length();
    }

    /** Returns all that its references reach. The pass is repeated if that grows. */
    List<Region> reliedOn() {
      loaded = true;
      return Objects.requireNonNull(targets).reached();
    }

    /** Notes a value that the column may hold, and returns whether earlier loads were too sure. */
    boolean admit(Value value) {
      boolean widened = false;
      if (targets != null) {
        widened = targets.absorb((Reference) value);
      } else if (watched && !stored && value.operand() instanceof Constant constant) {
        only = constant;
      } else if (watched && !value.operand().equals(only)) {
        watched = false;
        widened = true;
      }
      stored = true;
      return widened && loaded;
    }

    @Override
    public Value load(CodeBuilder code, Operand index) {
      if (!stored) {
        admit(zero());
      }
      loaded = true;
      if (watched && only != null) {
        return new Primitive(only);
      }
      Operand value =
          memory == null ? code.read(Objects.requireNonNull(variable)) : code.load(memory, index);
      Region values = flagged();
      if (values != null) {
        value = code.op(Op.SELECT, value, Constant.of(values.firstId), Constant.of(0));
      }
      return targets == null
          ? new Primitive(value)
          : targets.reference(value, part -> component(code, part).load(code, index).operand());
    }

    /**
     * Returns the one class of values in a short array, whose ids are then kept as flags for "not
     * null". Those fit in one register.
     */
    private @Nullable Region flagged() {
      Region values =
          targets == null || memory == null || memory.length() > Integer.SIZE
              ? null
              : targets.onlyValues();
      loaded |= values != null;
      return values;
    }

    private Mutable component(CodeBuilder code, PointsToSet.Component part) {
      return components.computeIfAbsent(
          part,
          key ->
              memory == null
                  ? new Mutable(false, false, code.names.lasting(key.kind))
                  : new Mutable(false, code.names.memory("component", key.kind, memory.length())));
    }

    void store(CodeBuilder code, Operand index, Value value) {
      if (admit(value)) {
        code.requestAnotherPass();
      }
      write(code, index, value.operand());
      if (targets != null) {
        targets.split(
            (Reference) value,
            (part, operand) -> component(code, part).write(code, index, operand));
      }
    }

    /** Stores without noting the value. */
    void write(CodeBuilder code, Operand index, Operand value) {
      if (memory == null) {
        code.write(Objects.requireNonNull(variable), value);
      } else {
        code.add(
            new Statement.Store(
                memory, index, flagged() == null ? value : code.op(Op.NE, value, Constant.of(0))));
      }
    }

    /** Makes it new, with up to so many zeros, and without noting the value. */
    void clear(CodeBuilder code, int zeros) {
      if (memory == null) {
        write(code, Constant.of(0), zero().operand());
      } else {
        code.add(new Statement.Clear(memory, Math.min(zeros, memory.length())));
        components.values().forEach(component -> component.clear(code, 0));
      }
    }

    Operand update(CodeBuilder code, Op op, Operand index, Operand value) {
      Variable old = code.variable(Kind.INT);
      code.add(new Statement.Atomic(old, op, Objects.requireNonNull(memory), index, value));
      return old;
    }
  }
}

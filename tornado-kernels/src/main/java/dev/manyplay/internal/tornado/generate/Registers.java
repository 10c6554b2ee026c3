package dev.manyplay.internal.tornado.generate;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Statement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;

/**
 * Gives every variable and constant an element of a private array, one array for each kind.
 *
 * <p>Graal cannot see through such an array. So it compiles each operation alone, and never builds
 * the short circuits, unsigned comparisons and swapped loop variables that TornadoVM gets wrong.
 * The driver's compiler does see through it, as every index is constant, and uses real registers.
 */
final class Registers {
  /** The kinds of values, in the order of the JVM's opcodes. */
  static final List<Kind> KINDS = List.of(Kind.INT, Kind.LONG, Kind.FLOAT, Kind.DOUBLE);

  /** What the entry hands a lane: the index of the parallel loop, and then two zeros. */
  static final Memory START = new Memory("start", Memory.Space.PRIVATE, Kind.INT, 3, -1);

  private final Map<Operand, Life> lives = new LinkedHashMap<>();
  private final Map<Operand, Integer> places = new HashMap<>();
  private final Map<Kind, Memory> arrays = new EnumMap<>(Kind.class);
  private final List<StructuredStep> setUp = new ArrayList<>();
  private int clock;

  /** A list of steps while it is being scanned, and the operands that its current step touches. */
  private static final class Scope {
    final List<Life> touched = new ArrayList<>();
    boolean open = true;
  }

  /**
   * When an operand is in use. It is temporary if it is set before all its uses, in their scope.
   */
  private static final class Life {
    final Scope scope;
    final int start;
    int end;
    boolean temporary;

    Life(Scope scope, int start, boolean temporary) {
      this.scope = scope;
      this.start = start;
      this.temporary = temporary;
    }
  }

  Registers(List<StructuredStep> steps) {
    scan(steps);
    KINDS.forEach(this::allot);
  }

  private void scan(List<StructuredStep> steps) {
    Scope scope = new Scope();
    for (StructuredStep step : steps) {
      clock++;
      step.reads().forEach(operand -> touch(operand, false, scope));
      if (step instanceof StructuredStep.Do plain) {
        if (plain.statement() instanceof Statement.Assign assign) {
          touch(assign.target(), true, scope);
        } else if (plain.statement() instanceof Statement.Load load) {
          touch(load.target(), true, scope);
        }
      }
      step.parts().forEach(this::scan);
      // A use inside a loop lasts as long as the loop.
      scope.touched.forEach(life -> life.end = clock);
      scope.touched.clear();
    }
    scope.open = false;
  }

  private void touch(Operand operand, boolean written, Scope scope) {
    Life life = lives.computeIfAbsent(operand, first -> new Life(scope, clock, written));
    life.temporary &= life.scope.open;
    life.scope.touched.add(life);
  }

  private void allot(Kind kind) {
    List<Operand> lasting = new ArrayList<>();
    BitSet taken = new BitSet();
    PriorityQueue<Map.Entry<Operand, Life>> live =
        new PriorityQueue<>(Comparator.comparingInt(entry -> entry.getValue().end));
    int count = 0;
    for (Map.Entry<Operand, Life> entry : lives.entrySet()) {
      if (entry.getKey().kind() != kind) {
        continue;
      }
      if (!entry.getValue().temporary) {
        lasting.add(entry.getKey());
        continue;
      }
      while (!live.isEmpty() && live.element().getValue().end < entry.getValue().start) {
        taken.clear(place(live.remove().getKey()));
      }
      int place = taken.nextClearBit(0);
      taken.set(place);
      places.put(entry.getKey(), place);
      live.add(entry);
      count = Math.max(count, place + 1);
    }
    String name = kind.type().getName() + "_registers";
    Memory array = new Memory(name, Memory.Space.PRIVATE, kind, count + lasting.size(), 0);
    for (Operand operand : lasting) {
      Constant first = operand instanceof Constant constant ? constant : new Constant(kind, 0);
      setUp.add(new StructuredStep.Preset(array, count, first));
      places.put(operand, count++);
    }
    if (count > 0) {
      arrays.put(kind, array);
    }
  }

  /** Returns the steps that load the constants and zero the variables that need it. */
  List<StructuredStep> setUp() {
    return setUp;
  }

  List<Memory> arrays() {
    List<Memory> all = new ArrayList<>(arrays.values());
    all.add(START);
    return all;
  }

  Memory array(Kind kind) {
    return Objects.requireNonNull(arrays.get(kind));
  }

  int place(Operand operand) {
    return Objects.requireNonNull(places.get(operand));
  }
}

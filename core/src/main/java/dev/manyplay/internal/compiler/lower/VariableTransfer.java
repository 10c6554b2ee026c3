package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.bytecode.ClassFile;
import dev.manyplay.internal.compiler.lower.Value.Primitive;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.state.Bounds;
import dev.manyplay.internal.state.NodeGroup;
import dev.manyplay.internal.state.StateSlot;
import dev.manyplay.internal.state.VariableLayout;
import dev.manyplay.internal.state.VariableLayout.Container;
import dev.manyplay.internal.state.VariableLayout.Holder;
import dev.manyplay.internal.state.VariableLayout.Member;
import dev.manyplay.internal.state.VariableLayout.PackedReferences;
import dev.manyplay.internal.state.VariableLayout.Pool;
import dev.manyplay.internal.state.VariableLayout.Variant;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Expands the load or the store of a state's variable part, word for word as {@link VariableCodec}.
 */
final class VariableTransfer {
  private static final Constant ZERO = Constant.of(0);
  private static final Constant ONE = Constant.of(1);

  /**
   * The members of a pool that a store has met.
   *
   * @param numbers for each member its place in the order plus 1, or 0
   */
  private record Numbering(Memory numbers, Memory order, Variable met, Variable written) {}

  private final Pass pass;
  private final CodeBuilder code;
  private final StateTransfer primitives;
  private final VariableLayout layout;
  private final Object[] nodes;
  private final Column.Mutable words;
  private final Operand start;
  private final Map<Pool, Numbering> numberings = new HashMap<>();

  VariableTransfer(
      Pass pass, StateTransfer primitives, StateSlot<?> slot, Column.Mutable words, Operand start) {
    this.pass = pass;
    this.code = pass.code;
    this.primitives = primitives;
    this.layout = slot.layout().variable();
    this.nodes = slot.layout().fixedNodes(slot.state);
    this.words = words;
    this.start = start;
  }

  void load() {
    for (Pool pool : layout.pools()) {
      Region region = regionOf(pool);
      Operand count = clamp(word(pool.count, ZERO), pool.capacity);
      Container container = pool.container;
      if (container != null) {
        code.repeat(count, member -> load(container, region, member));
        continue;
      }
      code.write(pass.heap.counter(region), count);
      Class<?> bounded = Bounds.boundedClass(pool.type);
      if (bounded != null) {
        code.write(pass.heap.counter(bounded), ZERO);
      }
      code.repeat(
          code.op(Op.MUL, count, Constant.of(pool.length)),
          i ->
              pool.members.forEach(
                  member -> column(region, member.field()).store(code, i, read(member, i))));
    }
    for (Holder holder : layout.holders()) {
      Column.Mutable column = column(regionOf(holder.group().nodes()), holder.field());
      code.forEach(
          holder.references().codes().count(),
          i -> column.store(code, i, read(holder.references(), i)));
    }
    for (Container container : layout.containers()) {
      code.forEach(
          container.count(), member -> load(container, regionOf(container.nodes()), member));
    }
  }

  private void load(Container container, Region region, Operand member) {
    code.forEach(
        container.wordsEach(),
        i ->
            call(
                region,
                member,
                "setWord",
                "(II)V",
                i,
                word(container.words(), nth(member, container.wordsEach(), i))));
    PackedReferences slots = container.slots();
    if (slots != null) {
      Column.Mutable column = column(StateColumns.slotsOf(pass.heap, region), null);
      code.repeat(
          slotsInUse(container, region, member),
          i -> {
            Operand at = nth(member, container.bound(), i);
            column.store(code, at, read(slots, at));
          });
    }
  }

  private Value read(Member member, Operand index) {
    return member.references() == null
        ? new Primitive(
            primitives.decode(member.column().type(), words, at(member.column(), index)))
        : read(member.references(), index);
  }

  private Reference read(PackedReferences packed, Operand index) {
    Map<Region, List<Value>> components = new HashMap<>();
    for (Variant variant : packed.variants()) {
      Value[] fields = new Value[variant.members().size()];
      variant.members().forEach(member -> fields[placeOf(variant, member)] = read(member, index));
      components.put(pass.heap.values(variant.type()), List.of(fields));
    }
    ReferenceCodes codes = codesOf(packed);
    return Reference.of(
        codes.decode(code, word(packed.codes(), index)), codes.regions(), true, components);
  }

  void store() {
    code.repeat(
        layout.end() - layout.start(),
        i -> words.write(code, code.op(Op.ADD, start, nth(ONE, layout.start(), i)), ZERO));
    for (Pool pool : layout.pools()) {
      Numbering numbering =
          new Numbering(
              code.names.memory("numbers", Kind.INT, regionOf(pool).size),
              code.names.memory("order", Kind.INT, pool.capacity),
              code.variable(Kind.INT),
              code.variable(Kind.INT));
      numberings.put(pool, numbering);
      code.repeat(
          regionOf(pool).size, i -> code.add(new Statement.Store(numbering.numbers, i, ZERO)));
      code.write(numbering.met, ZERO);
      code.write(numbering.written, ZERO);
    }
    for (Holder holder : layout.holders()) {
      Column.Mutable column = column(regionOf(holder.group().nodes()), holder.field());
      code.forEach(
          holder.references().codes().count(),
          i -> write(holder.references(), i, column.load(code, i)));
    }
    for (Container container : layout.containers()) {
      code.forEach(
          container.count(),
          member -> store(container, regionOf(container.nodes()), member, member));
    }
    if (!layout.pools().isEmpty()) {
      Variable more = code.variable(Kind.INT);
      code.write(more, ONE);
      repeatWhile(
          () -> code.read(more),
          () -> {
            code.write(more, ZERO);
            layout.pools().forEach(pool -> storeMembersMet(pool, more));
          });
    }
  }

  /** Writes a member of a region as the collection of some index. */
  private void store(Container container, Region region, Operand member, Operand index) {
    code.forEach(
        container.wordsEach(),
        i ->
            words.write(
                code,
                at(container.words(), nth(index, container.wordsEach(), i)),
                call(region, member, "word", "(I)I", i).operand()));
    PackedReferences slots = container.slots();
    if (slots != null) {
      code.repeat(
          slotsInUse(container, region, member),
          i ->
              write(
                  slots,
                  nth(index, container.bound(), i),
                  call(region, member, "slot", "(I)Ljava/lang/Object;", i)));
    }
  }

  private void storeMembersMet(Pool pool, Variable more) {
    Numbering numbering = Objects.requireNonNull(numberings.get(pool));
    repeatWhile(
        () -> code.op(Op.LT, code.read(numbering.written), code.read(numbering.met)),
        () -> {
          Operand index = code.read(numbering.written);
          Operand object = code.load(numbering.order, index);
          if (pool.container != null) {
            store(pool.container, regionOf(pool), object, index);
          }
          for (Member member : pool.members) {
            Column.Mutable column = column(regionOf(pool), member.field());
            code.forEach(
                pool.length,
                i ->
                    write(
                        member,
                        nth(index, pool.length, i),
                        column.load(code, nth(object, pool.length, i))));
          }
          code.write(numbering.written, code.op(Op.ADD, index, ONE));
          code.write(more, ONE);
        });
    words.write(code, at(pool.count, ZERO), code.read(numbering.written));
  }

  private void write(Member member, Operand index, Value value) {
    if (member.references() == null) {
      primitives.encode(member.column().type(), value.operand(), words, at(member.column(), index));
    } else {
      write(member.references(), index, value);
    }
  }

  private void write(PackedReferences packed, Operand index, Value value) {
    Reference reference = (Reference) value;
    Variable id = code.variable(Kind.INT);
    code.write(id, reference.operand());
    for (Pool pool : packed.pools()) {
      Operand first = Constant.of(regionOf(pool).firstId);
      Operand member = code.op(Op.SUB, reference.operand(), first);
      code.when(
          code.op(Op.UNSIGNED_LT, member, Constant.of(regionOf(pool).size)),
          () -> code.write(id, code.op(Op.ADD, first, number(pool, member))));
    }
    words.write(code, at(packed.codes(), index), codesOf(packed).encode(code, code.read(id)));
    for (Variant variant : packed.variants()) {
      Region region = pass.heap.values(variant.type());
      List<Value> fields = reference.fieldsIn(region);
      if (!fields.isEmpty()) {
        code.when(
            pass.access.isIn(reference, List.of(region)),
            () ->
                variant
                    .members()
                    .forEach(member -> write(member, index, fields.get(placeOf(variant, member)))));
      }
    }
  }

  private Operand number(Pool pool, Operand member) {
    Numbering numbering = Objects.requireNonNull(numberings.get(pool));
    code.when(
        code.op(Op.EQ, code.load(numbering.numbers, member), ZERO),
        () -> {
          Operand met = code.read(numbering.met);
          code.add(new Statement.Store(numbering.order, met, member));
          code.write(numbering.met, code.op(Op.ADD, met, ONE));
          code.add(new Statement.Store(numbering.numbers, member, code.read(numbering.met)));
        });
    return code.op(Op.SUB, code.load(numbering.numbers, member), ONE);
  }

  private static int placeOf(Variant variant, Member member) {
    return member.field() == null ? 0 : ValueObjects.fields(variant.type()).indexOf(member.field());
  }

  private Operand slotsInUse(Container container, Region region, Operand member) {
    return container.kind().isSequence()
        ? clamp(call(region, member, "word", "(I)I", ZERO).operand(), container.bound())
        : Constant.of(container.bound());
  }

  /** Inlines a method of {@link Substitute}. */
  private Value call(
      Region region, Operand member, String name, String descriptor, Operand... numbers) {
    List<Value> arguments = new ArrayList<>();
    arguments.add(Reference.into(region, code.op(Op.ADD, member, Constant.of(region.firstId))));
    Arrays.stream(numbers).map(Primitive::new).forEach(arguments::add);
    return Objects.requireNonNullElse(
        pass.calls.inline(ClassFile.of(region.type).body(name, descriptor), arguments),
        Reference.NULL);
  }

  private void repeatWhile(Supplier<Operand> condition, Runnable body) {
    if (!code.isDead()) {
      CodeBuilder.Draft header = code.draft();
      code.jump(header);
      code.moveTo(header);
      CodeBuilder.Draft after = code.branch(condition.get());
      body.run();
      code.jump(header);
      code.moveTo(after);
    }
  }

  private Column.Mutable column(Region region, @Nullable Field field) {
    return (Column.Mutable)
        (field == null ? pass.heap.elements(region) : pass.heap.field(region, field));
  }

  private Region regionOf(List<Integer> group) {
    return StateColumns.regionOf(pass.heap, group, nodes);
  }

  private Region regionOf(Pool pool) {
    return Objects.requireNonNull(pass.heap.members.get(pool));
  }

  private ReferenceCodes codesOf(PackedReferences packed) {
    return Objects.requireNonNull(pass.heap.codes.get(packed));
  }

  private Operand clamp(Operand count, int most) {
    return code.op(Op.MIN, code.op(Op.MAX, count, ZERO), Constant.of(most));
  }

  private Operand nth(Operand row, int length, Operand index) {
    return code.op(Op.ADD, code.op(Op.MUL, row, Constant.of(length)), index);
  }

  private Operand at(NodeGroup.Column column, Operand index) {
    return code.op(Op.ADD, start, nth(index, column.wordsEach(), Constant.of(column.at())));
  }

  private Operand word(NodeGroup.Column column, Operand index) {
    return words.load(code, at(column, index)).operand();
  }
}

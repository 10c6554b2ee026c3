package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.collections.Substitute;
import dev.manyplay.internal.compiler.lower.Region.Origin;
import dev.manyplay.internal.compiler.lower.Value.Primitive;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.state.Fields;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes through references, with Java's checks. A null result means that there is no
 * value: the path has died, or the access was refused.
 */
final class HeapAccess {
  private static final Constant ZERO = Constant.of(0);

  private final Pass pass;

  HeapAccess(Pass pass) {
    this.pass = pass;
  }

  /** Checks for null, then runs an action for each key that the target's region may have. */
  <K> @Nullable Value dispatch(
      Reference reference,
      Function<Region, K> keyOf,
      BiFunction<K, Reference, @Nullable Value> action) {
    CodeBuilder code = pass.code;
    if (reference.refused()) {
      return null;
    }
    if (reference.nullable()) {
      code.check(code.op(Op.NE, reference.operand(), ZERO));
    }
    Map<K, List<Region>> cases = new LinkedHashMap<>();
    for (Region region : reference.regions()) {
      cases.computeIfAbsent(keyOf.apply(region), key -> new ArrayList<>()).add(region);
    }
    Join join = new Join();
    int left = cases.size();
    ConstantCases constants = new ConstantCases(code);
    for (Map.Entry<K, List<Region>> each : cases.entrySet()) {
      Reference narrowed = reference.narrowed(each.getValue(), false);
      if (cases.size() == 1) {
        return action.apply(each.getKey(), narrowed);
      }
      CodeBuilder.Draft test = code.current();
      CodeBuilder.Draft rest =
          --left == 0 && constants.isEmpty() ? null : code.branch(isIn(reference, each.getValue()));
      Value result = code.isDead() ? null : action.apply(each.getKey(), narrowed);
      if (!(pass.call.optimized && rest != null && constants.take(test, each.getValue(), result))) {
        join.arrive(code, new @Nullable Value[] {result});
      }
      code.moveTo(rest);
    }
    if (!constants.isEmpty()) {
      join.arrive(code, constants.lookUp(reference.operand()));
    }
    return join.closeOnValue(code);
  }

  /** Runs an action on the region that a reference points into and its place among the members. */
  @Nullable Value onMember(
      Reference reference, BiFunction<Region, Operand, @Nullable Value> action) {
    return dispatch(
        reference,
        region -> region,
        (region, narrowed) -> {
          if (region.size == 1) {
            return action.apply(region, ZERO);
          }
          // A faulted lane may hold any id.
          return action.apply(
              region,
              pass.code.clamped(
                  offset(narrowed, region), Constant.of(region.size), pass.call.optimized));
        });
  }

  private Operand offset(Reference reference, Region region) {
    return pass.code.op(Op.SUB, reference.operand(), Constant.of(region.firstId));
  }

  Operand isIn(Reference reference, List<Region> regions) {
    if (regions.size() == reference.regions().size()) {
      return reference.nullable() ? pass.code.op(Op.NE, reference.operand(), ZERO) : Constant.of(1);
    }
    Operand found = ZERO;
    for (Region region : regions) {
      Operand here =
          pass.code.op(Op.UNSIGNED_LT, offset(reference, region), Constant.of(region.size));
      found = pass.code.op(Op.OR, found, here);
    }
    return found;
  }

  Operand isInstance(Reference reference, Class<?> type) {
    return isIn(
        reference, reference.regions().stream().filter(region -> region.isA(type)).toList());
  }

  /** Checks that a reference is null or of a type, and returns it without the other regions. */
  Reference cast(Reference reference, Class<?> type) {
    List<Region> fitting = reference.regions().stream().filter(region -> region.isA(type)).toList();
    if (fitting.size() == reference.regions().size()) {
      return reference;
    }
    if (Substitute.class.isAssignableFrom(type)
        && reference.regions().stream()
            .anyMatch(region -> !region.isA(type) && region.isA(type.getSuperclass()))) {
      pass.refuse(
          "combines a collection with one that devices cannot hold",
          "use the JDK's own class, filled with values that cannot change");
    }
    Operand isNull = pass.code.op(Op.EQ, reference.operand(), ZERO);
    pass.code.check(pass.code.op(Op.OR, isNull, isIn(reference, fitting)));
    return reference.narrowed(fitting, reference.nullable());
  }

  @Nullable Value getStatic(Field field) {
    String path = field.getDeclaringClass().getSimpleName() + "." + field.getName();
    if (Fields.isPlatform(field.getDeclaringClass())) {
      if (field.getName().equals("$assertionsDisabled")) {
        return new Primitive(Constant.of(1));
      }
      Object constant = ValueObjects.constant(field);
      if (constant != null) {
        return pass.heap.locate(constant, Origin.CONSTANT, path);
      }
      pass.refuse("uses " + path + ", which exists on the host only", "remove it from the rules");
      return null;
    }
    if (!Fields.isFinal(field)) {
      refuseMutableStatic(field);
      return null;
    }
    Object value = pass.statics.read(field, null);
    return field.getType().isPrimitive()
        ? new Primitive(Constant.unbox(Objects.requireNonNull(value)))
        : pass.heap.locate(value, Origin.CONSTANT, path);
  }

  void refuseMutableStatic(Field field) {
    pass.refuse(
        "uses the mutable static field " + field.getName(),
        "make it static final if it is a constant, or an instance field if it is state");
  }

  @Nullable Value getField(Reference owner, Field field) {
    if (!isOnDevices(field)
        || (field.getDeclaringClass() == Optional.class
            && !owner.regions().stream().allMatch(pass.values::isReadable))) {
      return null;
    }
    return onMember(
        owner,
        (region, member) ->
            region.origin == Origin.VALUE
                ? owner.fieldsIn(region).get(ValueObjects.fields(region.type).indexOf(field))
                : pass.heap.field(region, field).load(pass.code, member));
  }

  void putField(Reference owner, Field field, Value value) {
    if (isOnDevices(field)) {
      onMember(
          owner,
          (region, member) -> {
            if (region.pool != null && Fields.isFinal(field)) {
              pass.recycling.keepFinal(region, value);
              return null;
            }
            return store(region, pass.heap.field(region, field), member, value);
          });
    }
  }

  private boolean isOnDevices(Field field) {
    if (Fields.isTransient(field)) {
      pass.refuse(
          "uses the transient field " + field.getName() + ", which stays on the host",
          "remove transient to make it state, or use it in toString and moveName only");
      return false;
    }
    if (Fields.isPlatform(field.getDeclaringClass())
        && !ValueObjects.hasOpenFields(field.getDeclaringClass())) {
      pass.refuse(
          "uses a field of " + field.getDeclaringClass().getName(), "use a class of your own");
      return false;
    }
    return true;
  }

  @Nullable Value length(Reference array) {
    return onMember(array, (region, member) -> new Primitive(length(region, member)));
  }

  private Operand length(Region region, Operand member) {
    pass.heap.elements(region);
    return region.bufferLength != null
        ? region.bufferLength
        : Objects.requireNonNull(region.lengths).load(pass.code, member).operand();
  }

  /** Checks an index and returns its place in the region's elements, clamped for a faulted lane. */
  Operand element(Region region, Operand member, Operand index) {
    CodeBuilder code = pass.code;
    Operand valid = code.op(Op.UNSIGNED_LT, index, length(region, member));
    // A substitute has checked its own indexes, against its size.
    if (!pass.call.isSubstitute()) {
      code.check(valid);
    } else if (pass.call.optimized && valid instanceof Operand.Variable) {
      code.add(new Statement.Check(valid, true));
    }
    Operand start = region.starts == null ? ZERO : region.starts.load(code, member).operand();
    return code.op(Op.ADD, start, code.op(Op.SELECT, valid, index, ZERO));
  }

  @Nullable Value loadElement(Reference array, Operand index) {
    return onMember(
        array,
        (region, member) ->
            pass.heap.elements(region).load(pass.code, element(region, member, index)));
  }

  void storeElement(Reference array, Operand index, Value value) {
    onMember(
        array,
        (region, member) -> {
          Operand at = element(region, member, index);
          Value checked =
              value instanceof Reference reference
                  ? cast(reference, region.type.getComponentType())
                  : value;
          return store(region, pass.heap.elements(region), at, checked);
        });
  }

  private @Nullable Value store(Region region, Column column, Operand index, Value value) {
    if (column instanceof Column.Mutable mutable) {
      ReferenceCodes codes = mutable.codes;
      Value kept = codes == null ? value : codes.conform(pass, (Reference) value);
      if (codes == null || !pass.isStandIn(kept)) {
        mutable.store(pass.code, index, kept);
      }
    } else if (region.isEnumValues()) {
      // Only a copy can be written, since the array itself is private to its enum.
      pass.copyEnumValues();
    } else if (region.origin == Origin.CONSTANT) {
      pass.refuse(
          "writes to "
              + region.path.replaceFirst("\\.(slots|words)$", "")
              + ", but shared and static data is read-only",
          "keep what changes in an ordinary field");
    } else {
      pass.refuse(
          "replaces an object in " + region.path + ", but the objects of a state are fixed",
          "copy the fields over, or keep indexes in an int array");
    }
    return null;
  }
}

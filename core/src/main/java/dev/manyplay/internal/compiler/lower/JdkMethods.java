package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.bytecode.ClassFile;
import dev.manyplay.internal.compiler.collections.OrdinalSet;
import dev.manyplay.internal.compiler.lower.Region.Origin;
import dev.manyplay.internal.compiler.lower.Value.Primitive;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.state.CollectionKind;
import dev.manyplay.internal.state.Fields;
import dev.manyplay.internal.state.JdkValues;
import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The methods of the JDK that devices run: as one operation, as a substitute, or by inlining the
 * JDK's own code where that is exact arithmetic.
 */
final class JdkMethods {
  private static final String ARRAYCOPY = "([Ljava/lang/Object;I[Ljava/lang/Object;II)V";

  private static final Set<String> EXACT_MATH =
      Set.of(
          "abs",
          "ceilDiv",
          "ceilMod",
          "clamp",
          "copySign",
          "floorDiv",
          "floorMod",
          "getExponent",
          "max",
          "min",
          "multiplyFull",
          "nextAfter",
          "nextDown",
          "nextUp",
          "round",
          "signum",
          "toDegrees",
          "toRadians",
          "unsignedMultiplyHigh");

  private static final Set<String> BOX_METHODS =
      Set.of("compareTo", "equals", "hashCode", "isInfinite", "isNaN");

  private static final Set<String> MAP_DEFAULTS =
      Set.of(
          "compute",
          "computeIfAbsent",
          "computeIfPresent",
          "getOrDefault",
          "merge",
          "putIfAbsent",
          "replace");

  private final Pass pass;

  JdkMethods(Pass pass) {
    this.pass = pass;
  }

  @Nullable Value call(Class<?> owner, String name, String descriptor, List<Value> arguments) {
    boolean math = owner == Math.class || owner == StrictMath.class;
    boolean number = JdkValues.isBox(owner) && owner != Character.class;
    if ((math || number) && isOfPrimitives(descriptor, arguments)) {
      Operand[] operands = arguments.stream().map(Value::operand).toArray(Operand[]::new);
      Operand direct = operation(name, operands);
      if (direct != null) {
        return new Primitive(direct);
      }
      if (ClassFile.of(Substitutes.class).access(name, descriptor) >= 0) {
        return substitute(name, descriptor, arguments);
      }
      if (!math || EXACT_MATH.contains(name) || name.endsWith("Exact")) {
        return own(owner, name, descriptor, arguments);
      }
    }
    String method = owner.getSimpleName() + "." + name;
    if (JdkValues.isBox(owner) && name.equals("valueOf") && arguments.get(0) instanceof Primitive) {
      return pass.values.box(owner, arguments.get(0));
    } else if (method.equals("Comparator.naturalOrder")
        || method.equals("Comparator.reverseOrder")) {
      return substitute(name, descriptor, arguments);
    } else if (method.equals("Comparator.reversed")) {
      return substitute(
          "reverseOrder", "(Ljava/util/Comparator;)Ljava/util/Comparator;", arguments);
    } else if (isPlainCode(owner, name, descriptor)) {
      return own(owner, name, descriptor, arguments);
    }
    if (owner == EnumSet.class && isOnEnumSets(name, descriptor, arguments)) {
      return pass.calls.inline(ClassFile.of(OrdinalSet.class).body(name, descriptor), arguments);
    } else if (pass.call.isSubstitute() && name.equals("<init>")) {
      return null;
    } else if (pass.call.isSubstitute() && method.equals("Class.getEnumConstants")) {
      return enumConstants((Reference) arguments.get(0));
    } else if (pass.call.isSubstitute() && method.equals("Enum.getDeclaringClass")) {
      return pass.access.dispatch(
          (Reference) arguments.get(0),
          JdkMethods::enumOf,
          (type, unused) -> pass.heap.locate(type, Origin.CONSTANT, "a class"));
    }
    boolean integerArrays = descriptor.matches("\\((\\[[ZBSCIJ]){2}\\)Z");
    if (owner == Arrays.class && name.equals("equals") && integerArrays) {
      return substitute("sameElements", "([I[I)Z", arguments);
    }
    if (owner == Arrays.class && name.equals("sort") && descriptor.matches("\\(\\[[BSCI]I*\\)V")) {
      return substitute(name, "([I" + descriptor.substring(3), arguments);
    }
    return switch (method) {
      case "Object.<init>", "Record.<init>" -> null;
      case "Enum.ordinal" -> ordinal((Reference) arguments.get(0));
      case "Enum.compareTo" -> compareOrdinals(arguments);
      case "List.of" -> pass.values.listOf(descriptor, arguments);
      case "String.equals" ->
          pass.values.sameText((Reference) arguments.get(0), (Reference) arguments.get(1));
      case "System.arraycopy" -> arraycopy(arguments);
      case "Objects.checkIndex" ->
          descriptor.equals("(II)I")
              ? substitute(name, descriptor, arguments)
              : refuse(owner, name, arguments);
      case "Arrays.copyOf" ->
          descriptor.startsWith("([L")
              ? refuse(owner, name, arguments)
              : own(owner, name, descriptor, arguments);
      case "Arrays.fill",
          "Arrays.rangeCheck",
          "Character.compare",
          "Character.hashCode",
          "Objects.equals",
          "Objects.isNull",
          "Objects.nonNull",
          "Objects.requireNonNullElse",
          "Enum.equals",
          "Object.equals",
          "Objects.requireNonNull" ->
          own(owner, name, descriptor, arguments);
      default -> refuse(owner, name, arguments);
    };
  }

  private static Class<?> enumOf(Region constants) {
    return ((Enum<?>) constants.members.get(0)).getDeclaringClass();
  }

  private static boolean isOnEnumSets(String name, String descriptor, List<Value> arguments) {
    return ClassFile.of(OrdinalSet.class).access(name, descriptor) >= 0
        && (!name.equals("copyOf")
            || ((Reference) arguments.get(0))
                .regions().stream().allMatch(region -> region.isA(EnumSet.class)));
  }

  /** Gives the enum's own array, since a substitute neither changes it nor hands it on. */
  private @Nullable Value enumConstants(Reference type) {
    return pass.access.onMember(
        type,
        (region, unused) -> {
          Class<?> named = (Class<?>) region.members.get(0);
          Object constants =
              region.size == 1 && !Fields.isPlatform(named)
                  ? pass.statics.readConstants(named)
                  : null;
          if (constants == null || Array.getLength(constants) > CollectionKind.MOST_KEYS) {
            pass.refuse(
                "makes a set or a map of " + named.getSimpleName(),
                "name an enum of your own, of up to "
                    + CollectionKind.MOST_KEYS
                    + " constants, or use an array");
            return null;
          }
          return pass.heap.locate(constants, Origin.CONSTANT, named.getSimpleName() + ".$VALUES");
        });
  }

  /** Returns whether the JDK's own code for a method only passes values on, or tests them. */
  private static boolean isPlainCode(Class<?> owner, String name, String descriptor) {
    int flags = ClassFile.of(owner).access(name, descriptor);
    if (flags < 0
        || Modifier.isAbstract(flags)
        || name.equals("toString")
        || name.equals("stream")) {
      return false;
    } else if (JdkValues.isBox(owner)) {
      return !Modifier.isStatic(flags) && (name.endsWith("Value") || BOX_METHODS.contains(name));
    }
    return JdkValues.isOptional(owner)
        || owner == Iterator.class
        || owner == Iterable.class
        || (owner == Map.class && MAP_DEFAULTS.contains(name))
        || (owner == Comparator.class && !name.startsWith("nulls"))
        || owner.getPackageName().equals("java.util.function");
  }

  private static boolean isOfPrimitives(String descriptor, List<Value> arguments) {
    return !descriptor.contains(";")
        && !arguments.isEmpty()
        && arguments.stream().allMatch(argument -> argument instanceof Primitive);
  }

  private @Nullable Operand operation(String name, Operand... operands) {
    CodeBuilder code = pass.code;
    Operand first = operands[0];
    Operand last = operands[operands.length - 1];
    boolean floating = first.kind().isFloating();
    return switch (name) {
      case "min" -> floating ? null : code.op(Op.MIN, operands);
      case "max" -> floating ? null : code.op(Op.MAX, operands);
      case "abs" ->
          floating ? code.op(Op.ABS, first) : code.op(Op.MAX, first, code.op(Op.NEG, first));
      case "sqrt" -> code.op(Op.SQRT, first);
      case "floor" -> code.op(Op.FLOOR, first);
      case "ceil" -> code.op(Op.CEIL, first);
      case "rint" -> code.op(Op.RINT, first);
      case "fma" -> code.op(Op.FMA, operands);
      case "multiplyHigh" -> code.op(Op.MUL_HIGH, operands);
      case "bitCount" -> code.op(Op.BIT_COUNT, first);
      case "numberOfLeadingZeros" -> code.op(Op.LEADING_ZEROS, first);
      case "divideUnsigned" -> pass.arithmetic.divide(Op.UNSIGNED_DIV, first, last);
      case "remainderUnsigned" -> pass.arithmetic.divide(Op.UNSIGNED_REM, first, last);
      case "intBitsToFloat" -> code.op(Op.REINTERPRET, Kind.FLOAT, first);
      case "longBitsToDouble" -> code.op(Op.REINTERPRET, Kind.DOUBLE, first);
      case "floatToIntBits", "floatToRawIntBits", "doubleToLongBits", "doubleToRawLongBits" ->
          pass.arithmetic.canonicalBits(first);
      default -> null;
    };
  }

  private @Nullable Value own(Class<?> owner, String name, String descriptor, List<Value> values) {
    if (name.equals("compareUnsigned") && (owner == Integer.class || owner == Long.class)) {
      return new Primitive(
          pass.arithmetic.compare(
              values.get(0).operand(), values.get(1).operand(), Arithmetic.Order.UNSIGNED));
    }
    return pass.calls.inline(ClassFile.of(owner).body(name, descriptor), values);
  }

  private @Nullable Value substitute(String name, String descriptor, List<Value> arguments) {
    return pass.calls.inline(ClassFile.of(Substitutes.class).body(name, descriptor), arguments);
  }

  private @Nullable Value refuse(Class<?> owner, String name, List<Value> arguments) {
    if (arguments.stream()
        .noneMatch(value -> value instanceof Reference && pass.isStandIn(value))) {
      pass.refuse(
          "calls " + owner.getSimpleName() + "." + name + ", which devices cannot run",
          RefusalAdvice.forMethod(owner, name));
    }
    pass.search.inLambdas(arguments);
    return null;
  }

  @SuppressWarnings("EnumOrdinal") // This is ordinal().
  private @Nullable Value ordinal(Reference constant) {
    return pass.access.onMember(
        constant,
        (region, member) -> {
          int first = ((Enum<?>) region.members.get(0)).ordinal();
          return new Primitive(pass.code.op(Op.ADD, member, Constant.of(first)));
        });
  }

  private @Nullable Value compareOrdinals(List<Value> arguments) {
    return pass.access.dispatch(
        (Reference) arguments.get(0),
        JdkMethods::enumOf,
        (type, constant) -> {
          Value one = ordinal(constant);
          Value other = ordinal(pass.access.cast((Reference) arguments.get(1), type));
          return one == null || other == null
              ? null
              : new Primitive(pass.code.op(Op.SUB, one.operand(), other.operand()));
        });
  }

  private @Nullable Value arraycopy(List<Value> arguments) {
    if (pass.isStandIn(arguments.get(0)) || pass.isStandIn(arguments.get(2))) {
      return null;
    }
    for (Region from : ((Reference) arguments.get(0)).regions()) {
      for (Region to : ((Reference) arguments.get(2)).regions()) {
        if (!from.type.isArray() || !to.type.isAssignableFrom(from.type) || !to.type.isArray()) {
          pass.refuse("copies between different types", "give both arrays the same type");
          return null;
        }
      }
    }
    return substitute("arraycopy", ARRAYCOPY, arguments);
  }

  /** Lowers {@code clone()} on an array. */
  @Nullable Value cloneArray(Reference array, Class<?> type) {
    boolean enumValues =
        !pass.heap.copiesEnumValues && array.regions().stream().allMatch(Region::isEnumValues);
    Value length = pass.access.length(array);
    if (enumValues || length == null) {
      return array;
    }
    Class<?> actual = array.regions().size() == 1 ? array.regions().get(0).type : type;
    Reference copy = pass.allocation.newArray(actual, List.of(length));
    Value zero = new Primitive(Constant.of(0));
    arraycopy(List.of(array, zero, copy, zero, length));
    return copy;
  }
}

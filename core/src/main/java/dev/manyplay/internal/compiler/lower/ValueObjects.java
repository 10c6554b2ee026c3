package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.bytecode.ClassFile;
import dev.manyplay.internal.compiler.lower.Region.Origin;
import dev.manyplay.internal.compiler.lower.Value.Primitive;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.state.Fields;
import dev.manyplay.internal.state.JdkValues;
import dev.manyplay.internal.state.RecordConstructors;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * Lowers the objects that are known by their contents: boxes, optionals, strings, constant lists
 * and records.
 */
final class ValueObjects {
  private static final Class<?> LIST = List.of().getClass();
  private static final String OBJECTS = "[Ljava/lang/Object;";
  private static final String EQUALS = "(Ljava/lang/Object;Ljava/lang/Object;)Z";
  private static final Set<String> SEARCHES = Set.of("contains", "indexOf", "lastIndexOf");
  private static final Constant ZERO = Constant.of(0);
  private static final int MOST_NESTED = 8;

  private final Pass pass;

  ValueObjects(Pass pass) {
    this.pass = pass;
  }

  /** Returns whether the JDK's own code for a class runs, on the class's own fields. */
  static boolean hasOpenFields(Class<?> type) {
    return JdkValues.isBox(type) || JdkValues.isOptional(type);
  }

  /** Returns the fields of a class of the user's, a box or an optional. */
  static List<Field> fields(Class<?> type) {
    return hasOpenFields(type)
        ? Arrays.stream(type.getDeclaredFields())
            .filter(field -> !Modifier.isStatic(field.getModifiers()))
            .sorted(Comparator.comparing(Field::getName))
            .toList()
        : Fields.of(type);
  }

  /** Reads a field of a box or an optional, which reflection may not. */
  static @Nullable Object read(Field field, Object owner) {
    if (field.getName().equals("isPresent")) {
      return !owner.equals(JdkValues.empty(owner.getClass()));
    } else if (owner instanceof Optional<?> optional) {
      return optional.orElse(null);
    } else if (owner instanceof OptionalInt optional) {
      return optional.orElse(0);
    } else if (owner instanceof OptionalLong optional) {
      return optional.orElse(0);
    } else if (owner instanceof OptionalDouble optional) {
      return optional.orElse(0);
    }
    return owner;
  }

  /** Returns the value of a static field of the JDK that devices may read, or null. */
  static @Nullable Object constant(Field field) {
    Class<?> owner = field.getDeclaringClass();
    return switch (field.getName()) {
      case "TRUE", "FALSE" -> owner == Boolean.class ? Boolean.valueOf(field.getName()) : null;
      case "EMPTY" -> JdkValues.empty(owner);
      default -> null;
    };
  }

  Reference box(Class<?> type, Value number) {
    return Reference.toValue(pass.heap.values(type), List.of(number));
  }

  /** Returns whether the new objects of a class become values, once they are constructed. */
  boolean travelsByValue(Class<?> type) {
    return JdkValues.isOptional(type)
        || (type.isRecord() && !pass.heap.assumptions.identified.contains(type));
  }

  /** Returns whether no other code can see an object of such a class while it is constructed. */
  static boolean isMadeInPrivate(Class<?> type) {
    return !type.isRecord()
        || (type.getDeclaredConstructors().length == 1 && RecordConstructors.plain(type) != null);
  }

  /** Returns what a new object is from the end of its constructor on. */
  Reference constructed(Reference object) {
    if (object.regions().size() != 1
        || !object.regions().get(0).becomesValue
        || pass.code.isDead()) {
      return object;
    }
    Region region = object.regions().get(0);
    Reference value = byValue(object, region.type);
    if (Collections.frequency(value.reached(), value.regions().get(0)) <= MOST_NESTED) {
      return value;
    }
    // A chain of records has no bound, so it needs objects.
    if (!region.type.isRecord()) {
      pass.refuse("nests optionals too deeply", "keep one");
      return Reference.REFUSED;
    }
    pass.heap.assumptions.outdated |= pass.heap.assumptions.identified.add(region.type);
    return Reference.REFUSED;
  }

  /** Copies the fields of an object that is not null and is of one class. */
  Reference byValue(Reference object, Class<?> type) {
    List<Value> components = new ArrayList<>();
    for (Field field : fields(type)) {
      Value value = pass.access.getField(object, field);
      components.add(
          value != null
              ? value
              : Objects.requireNonNull(pass.standIn(Type.getType(field.getType()))));
    }
    return Reference.toValue(pass.heap.values(type), components);
  }

  /** Returns whether two references may be of one class, with a value on either side. */
  boolean mayBeEqualValues(Reference left, Reference right) {
    return !valueClassesOfBoth(left, right).isEmpty();
  }

  private static List<Class<?>> valueClassesOfBoth(Reference left, Reference right) {
    List<Class<?>> both = new ArrayList<>();
    for (Region one : left.regions()) {
      for (Region other : right.regions()) {
        if (one.type == other.type
            && (one.origin == Origin.VALUE || other.origin == Origin.VALUE)) {
          both.add(one.type);
        }
      }
    }
    return both;
  }

  /**
   * Starts again with objects for such records. Those of a state remain values, and are refused.
   */
  void requireIdentity(Reference left, Reference right) {
    for (Class<?> type : valueClassesOfBoth(left, right)) {
      if (type.isRecord() && pass.heap.assumptions.identified.add(type)) {
        pass.heap.assumptions.outdated = true;
      } else if (type.isRecord()) {
        pass.refuse(
            "compares records by identity, but the state keeps each "
                + type.getSimpleName()
                + " by value",
            "use equals, or a class");
      }
    }
  }

  /**
   * Refuses lists and optionals outside the state that hold what may change, which no copy or
   * snapshot follows.
   */
  boolean isReadable(Region region) {
    if (region.members.stream()
        .allMatch(member -> pass.heap.states.contains(member) || JdkValues.isImmutable(member))) {
      return true;
    }
    pass.refuse(
        "reads " + region.path + ", which holds objects that can change",
        "keep those in an array, or make them records of values");
    return false;
  }

  @Nullable Value listOf(String descriptor, List<Value> arguments) {
    Value elements;
    if (descriptor.startsWith("([")) {
      elements = substitute("copy", "(" + OBJECTS + ")" + OBJECTS, arguments);
    } else {
      Reference array =
          pass.allocation.newArray(
              Object[].class, List.of(new Primitive(Constant.of(arguments.size()))));
      for (int i = 0; i < arguments.size(); i++) {
        pass.access.dispatch((Reference) arguments.get(i), region -> true, (any, present) -> null);
        pass.access.storeElement(array, Constant.of(i), arguments.get(i));
      }
      elements = array;
    }
    return elements == null
        ? null
        : pass.allocation.newComposite(LIST, "list", List.of(elements, new Primitive(ZERO)));
  }

  static boolean isListMethod(String name, String descriptor) {
    return ClassFile.of(ListSubstitutes.class).access(name, onElements(descriptor)) >= 0;
  }

  private static String onElements(String descriptor) {
    return "(" + OBJECTS + descriptor.substring(1);
  }

  @Nullable Value callOnList(String name, String descriptor, List<Value> arguments) {
    Reference list = (Reference) arguments.get(0);
    if (!list.regions().stream().allMatch(this::isReadable)) {
      return null;
    }
    Value takesNull = SEARCHES.contains(name) ? part(list, 1) : null;
    if (takesNull != null && !pass.isStandIn(arguments.get(1))) {
      Operand present = pass.code.op(Op.NE, arguments.get(1).operand(), ZERO);
      pass.code.check(pass.code.op(Op.OR, takesNull.operand(), present));
    }
    List<Value> values = new ArrayList<>(arguments);
    values.set(0, Objects.requireNonNullElse(part(list, 0), Reference.REFUSED));
    return substitute(name, onElements(descriptor), values);
  }

  private @Nullable Value substitute(String name, String descriptor, List<Value> arguments) {
    return pass.calls.inline(ClassFile.of(ListSubstitutes.class).body(name, descriptor), arguments);
  }

  private @Nullable Value part(Reference object, int index) {
    return pass.access.onMember(
        object, (region, member) -> pass.heap.parts(region).get(index).load(pass.code, member));
  }

  /**
   * Lowers {@code String.equals}. Every string exists when compiling, so each text has a number.
   */
  @Nullable Value sameText(Reference text, Reference other) {
    return ifInstance(
        other,
        String.class,
        string -> {
          Value mine = part(text, 0);
          Value theirs = part(string, 0);
          return mine == null || theirs == null
              ? null
              : new Primitive(pass.code.op(Op.EQ, mine.operand(), theirs.operand()));
        });
  }

  /** Lowers a record's generated {@code equals}. */
  @Nullable Value sameRecord(Class<?> type, Reference record, Reference other) {
    return ifInstance(
        other,
        type,
        that -> {
          CodeBuilder code = pass.code;
          Join join = new Join();
          for (Field field : Fields.of(type)) {
            Value same = sameComponent(field, record, that);
            CodeBuilder.Draft rest =
                code.branch(
                    same == null ? code.variable(Kind.INT) : code.op(Op.EQ, same.operand(), ZERO));
            join.arrive(code, new Primitive(ZERO));
            code.moveTo(rest);
          }
          join.arrive(code, new Primitive(Constant.of(1)));
          return join.closeOnValue(code);
        });
  }

  private @Nullable Value sameComponent(Field field, Reference record, Reference other) {
    Value mine = pass.access.getField(record, field);
    Value theirs = pass.access.getField(other, field);
    if (mine == null || theirs == null) {
      return null;
    } else if (mine instanceof Reference) {
      return pass.calls.inline(
          ClassFile.of(Objects.class).body("equals", EQUALS), List.of(mine, theirs));
    }
    return new Primitive(pass.code.op(Op.EQ, bits(mine.operand()), bits(theirs.operand())));
  }

  private Operand bits(Operand number) {
    return number.kind().isFloating() ? pass.arithmetic.canonicalBits(number) : number;
  }

  /** Returns false unless an object is of a type, and else what a test makes of it. */
  private @Nullable Value ifInstance(
      Reference object, Class<?> type, Function<Reference, @Nullable Value> test) {
    if (object.refused()) {
      return null;
    }
    CodeBuilder code = pass.code;
    Join join = new Join();
    CodeBuilder.Draft rest = code.branch(pass.access.isInstance(object, type));
    if (!code.isDead()) {
      List<Region> fitting = object.regions().stream().filter(region -> region.isA(type)).toList();
      join.arrive(code, new @Nullable Value[] {test.apply(object.narrowed(fitting, false))});
    }
    code.moveTo(rest);
    join.arrive(code, new Primitive(ZERO));
    return join.closeOnValue(code);
  }
}

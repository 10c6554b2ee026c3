package dev.manyplay.internal.state;

import dev.manyplay.UnsupportedGameException;
import dev.manyplay.internal.state.ReferenceFlow.Step;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds which existing objects a game's methods may write, compare, or use by way of a static. It
 * follows references through the bytecode, whatever the order of statements, and a virtual call
 * counts for every known class that has the method. Whatever the rules hand to a lambda or a class
 * of java.util may come out of any other.
 */
final class AccessScan implements Opcodes {
  /** Stands beside the names of fields, for the elements of an array. */
  private static final String ELEMENTS = "[]";

  /** The flow of all that passes through lambdas, collections and optionals. */
  private static final String HANDED_ON = "handed on";

  private static final String EQUALS = "equals(Ljava/lang/Object;)Z";
  private static final Set<String> CALLS_EQUALS =
      Set.of(
          "equals",
          "contains",
          "containsAll",
          "containsValue",
          "frequency",
          "indexOf",
          "lastIndexOf",
          "remove",
          "removeAll",
          "removeFirstOccurrence",
          "replace",
          "retainAll");

  private static final Set<String> WRITES_FIRST_ARGUMENT =
      Set.of("fill", "sort", "setAll", "parallelSort", "parallelSetAll", "parallelPrefix");

  /** An object, and whether the way to it began at a static. */
  private record Target(Object object, boolean viaStatic) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Target that && object == that.object && viaStatic == that.viaStatic;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(object);
    }
  }

  /** An object that a field, or with none an element, may hold. */
  record Possible(@Nullable Field field, Object object, boolean isStatic, boolean inCollection) {}

  /** The members that may be written, by any way. */
  final IdentityHashMap<Object, Set<String>> written = new IdentityHashMap<>();

  /** The members that may be read or written by way of a static. */
  final IdentityHashMap<Object, Set<String>> usedViaStatic = new IdentityHashMap<>();

  final Set<Object> comparedViaStatic = Collections.newSetFromMap(new IdentityHashMap<>());

  /** Whether {@code ==} may be applied to two objects that are not enums. */
  boolean compares;

  /** Whether the rules may look into the objects of {@link JdkValues}, and not just carry them. */
  boolean readsJdkValues;

  private final Set<String> lambdaMethods = new HashSet<>();
  private final Set<Target> opened = new HashSet<>();
  private final Set<Class<?>> heldLambdas = new LinkedHashSet<>();
  private final Map<InvokeDynamicInsnNode, MethodInsnNode> lambdaCalls = new HashMap<>();

  final Set<Class<?>> classes = new LinkedHashSet<>();

  /** The user's classes of which the rules may create objects. */
  final Set<Class<?>> created = new LinkedHashSet<>();

  private final Set<String> called = new HashSet<>();
  private final IdentityHashMap<MethodNode, List<Step>> bodies = new IdentityHashMap<>();

  /** What an instruction, a parameter, a method's result or an assigned member may refer to. */
  private final Map<Object, Set<Target>> flows = new HashMap<>();

  private final Map<NewArray, Target> newArrays = new HashMap<>();
  private boolean intoNewClasses = true;
  private boolean changed;

  AccessScan(Object game) {
    this(game, List.of());
  }

  /** Takes what some members may hold in other positions of the same layout. */
  AccessScan(Object game, List<Possible> possible) {
    for (Possible one : possible) {
      add(one.field == null ? ELEMENTS : one.field.getName(), targets(one.object, one.isStatic));
      if (one.inCollection) {
        add(HANDED_ON, targets(one.object, one.isStatic));
      }
    }
    List<String> entries = new ArrayList<>();
    for (Class<?> type : RuleBytecode.ancestry(game.getClass())) {
      for (Method method : type.isInterface() ? type.getMethods() : new Method[0]) {
        if (type.getPackageName().equals(UnsupportedGameException.class.getPackageName())) {
          entries.add(method.getName() + Type.getMethodDescriptor(method));
        }
      }
    }
    entries.removeAll(RuleBytecode.HOST_METHODS);
    run(game, entries);
    // These may call into a whole application, whose classes must not be initialised from here.
    intoNewClasses = false;
    run(game, List.copyOf(RuleBytecode.HOST_METHODS));
  }

  private void run(Object game, List<String> entries) {
    entries.forEach(entry -> call(entry, List.of(targets(game, false))));
    while (changed) {
      changed = false;
      if (intoNewClasses) {
        List.copyOf(heldLambdas).forEach(this::callHeld);
      }
      for (Class<?> type : List.copyOf(classes)) {
        for (MethodNode method : RuleBytecode.methodsOf(type)) {
          boolean virtual = (method.access & ACC_STATIC) == 0 && !method.name.equals("<init>");
          String key = (virtual ? "" : type.getName()) + method.name + method.desc;
          if (called.contains(key) && RuleBytecode.getterPath(method).isEmpty()) {
            for (Step step :
                bodies.computeIfAbsent(method, unused -> ReferenceFlow.of(method, key))) {
              scan(type, key, step);
            }
          }
        }
      }
    }
  }

  private void scan(Class<?> user, String method, Step step) {
    List<Set<Target>> in = new ArrayList<>();
    for (Set<Object> sources : step.operands()) {
      Set<Target> all = new HashSet<>();
      sources.forEach(source -> all.addAll(flow(source)));
      in.add(all);
    }
    AbstractInsnNode at = step.instruction();
    String member = at instanceof FieldInsnNode field ? field.name : ELEMENTS;
    try {
      switch (at.getOpcode()) {
        case ARETURN -> add(method, in.get(0));
        case IF_ACMPEQ, IF_ACMPNE -> compare(in.get(0), in.get(1));
        case GETSTATIC -> add(at, readStatic(user, (FieldInsnNode) at));
        case NEWARRAY, ANEWARRAY, MULTIANEWARRAY ->
            add(at, made(intoNewClasses ? NewArray.at(user, at) : null));
        case INVOKEDYNAMIC -> {
          if (intoNewClasses) {
            invokeDynamic(user, (InvokeDynamicInsnNode) at, in);
          }
          for (Object argument : ((InvokeDynamicInsnNode) at).bsmArgs) {
            if (argument instanceof Handle body && body.getTag() >= H_INVOKEVIRTUAL) {
              boolean virtual = body.getTag() != H_INVOKESTATIC;
              call((virtual ? "" : user.getName()) + body.getName() + body.getDesc(), in);
            }
          }
        }
        case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE ->
            invoke(user, (MethodInsnNode) at, in);
        case GETFIELD, IALOAD, LALOAD, FALOAD, DALOAD, AALOAD, BALOAD, CALOAD, SALOAD -> {
          Set<Target> values = read(in.get(0), member);
          if (at instanceof FieldInsnNode field
              ? field.desc.length() > 1
              : at.getOpcode() == AALOAD) {
            add(at, values);
            add(at, flow(member));
          }
        }
        default -> {
          if (at.getOpcode() != AASTORE) {
            in.get(0).removeIf(target -> target.object instanceof Object[]);
          }
          write(in.get(0), member);
          add(member, in.get(in.size() - 1));
        }
      }
    } catch (ClassNotFoundException | LinkageError | UnsupportedGameException ignored) {
      // The compiler refuses these, with their place, if the rules do get there.
    }
  }

  private void invoke(Class<?> user, MethodInsnNode call, List<Set<Target>> in)
      throws ClassNotFoundException {
    Class<?> owner = RuleBytecode.resolve(user, call.owner);
    if (intoNewClasses) {
      changed |= classes.addAll(RuleBytecode.ancestry(owner));
      handOn(owner, call, in);
      if (call.name.equals("<init>")
          && !Fields.isPlatform(owner)
          && !Modifier.isAbstract(owner.getModifiers())) {
        created.add(owner);
      }
    }
    String signature = call.name + call.desc;
    List<String> prefixes =
        call.name.equals("<init>")
            ? List.of(owner.getName())
            : call.getOpcode() == INVOKESTATIC
                ? RuleBytecode.ancestry(owner).stream().map(Class::getName).toList()
                : List.of("");
    for (String prefix : prefixes) {
      call(prefix + signature, in);
      add(call, flow(prefix + signature));
    }
    for (Class<?> type :
        Type.getReturnType(call.desc).getSort() < Type.ARRAY
            ? List.<Class<?>>of()
            : List.copyOf(classes)) {
      for (MethodNode method : RuleBytecode.methodsOf(type)) {
        if (method.name.equals(call.name) && method.desc.equals(call.desc) && !in.isEmpty()) {
          add(call, inlineGetter(type, method, in.get(0)));
        }
      }
    }
    if (owner.isArray() && call.name.equals("clone")) {
      in.get(0).forEach(original -> add(call, made(NewArray.like(original.object))));
    }
    if (call.name.equals("equals") && in.size() == 2 && !call.desc.startsWith("([")) {
      compare(in.get(0), in.get(1));
    } else if (in.isEmpty() || !(Fields.isPlatform(owner) || owner.isArray())) {
      return;
    } else if (call.name.equals("requireNonNull")) {
      add(call, in.get(0));
    } else if (call.name.equals("arraycopy")) {
      add(ELEMENTS, read(in.get(0), ELEMENTS));
      write(in.get(2), ELEMENTS);
    } else if (WRITES_FIRST_ARGUMENT.contains(call.name)) {
      write(in.get(0), ELEMENTS);
      add(ELEMENTS, call.name.equals("fill") ? in.get(in.size() - 1) : Set.of());
    } else {
      in.forEach(argument -> add(ELEMENTS, read(argument, ELEMENTS)));
    }
  }

  private void invokeDynamic(Class<?> user, InvokeDynamicInsnNode site, List<Set<Target>> in)
      throws ClassNotFoundException {
    if (site.bsm.getOwner().endsWith("ObjectMethods") && site.name.equals("equals")) {
      for (Field field : Fields.of(user)) {
        in.forEach(side -> add(HANDED_ON, read(side, field.getName())));
        add(HANDED_ON, flow(field.getName()));
      }
      compareHandedOn();
    } else if (site.bsm.getOwner().endsWith("LambdaMetafactory")) {
      changed |= lambdaMethods.add(site.name);
      Handle body = (Handle) site.bsmArgs[1];
      int opcode = body.getTag() == H_INVOKESTATIC ? INVOKESTATIC : INVOKEVIRTUAL;
      MethodInsnNode call =
          lambdaCalls.computeIfAbsent(
              site,
              unused ->
                  new MethodInsnNode(opcode, body.getOwner(), body.getName(), body.getDesc()));
      List<Set<Target>> all = new ArrayList<>(in);
      if (body.getTag() == H_NEWINVOKESPECIAL) {
        all.add(0, Set.of());
      }
      int words =
          (Type.getArgumentsAndReturnSizes(call.desc) >> 2) - (opcode == INVOKESTATIC ? 1 : 0);
      all.addAll(handedOn(words - all.size()));
      invoke(user, call, all);
      add(HANDED_ON, flow(call));
    }
  }

  /** A lambda that exists already counts for each of its kind in the class that made it. */
  private void callHeld(Class<?> lambda) {
    Class<?> host = Objects.requireNonNull(HeldLambdas.host(lambda));
    Class<?> face = lambda.getInterfaces()[0];
    changed |= classes.addAll(RuleBytecode.ancestry(face));
    readsJdkValues = true;
    for (MethodNode method : RuleBytecode.methodsOf(host)) {
      for (AbstractInsnNode at : method.instructions) {
        if (at instanceof InvokeDynamicInsnNode site
            && site.desc.endsWith(")" + Type.getDescriptor(face))) {
          try {
            invokeDynamic(host, site, List.of());
          } catch (ClassNotFoundException | LinkageError | UnsupportedGameException ignored) {
            // The compiler refuses these, with their place, if the rules do get there.
          }
        }
      }
    }
  }

  private void handOn(Class<?> owner, MethodInsnNode call, List<Set<Target>> in) {
    boolean jdk = Fields.isPlatform(owner) && !owner.isArray();
    boolean holds =
        jdk
            && (owner == Iterable.class || owner.getPackageName().startsWith("java.util"))
            && owner != Arrays.class
            && !call.name.equals("requireNonNull")
            && !call.name.equals("checkIndex");
    if (holds || (owner.isInterface() && lambdaMethods.contains(call.name))) {
      in.forEach(argument -> add(HANDED_ON, argument));
      add(call, flow(HANDED_ON));
      if (call.desc.contains("[")) {
        in.forEach(argument -> add(HANDED_ON, read(argument, ELEMENTS)));
        add(HANDED_ON, flow(ELEMENTS));
      }
    }
    if (holds) {
      callBack();
    }
    if (jdk && CALLS_EQUALS.contains(call.name) && owner != Arrays.class) {
      compareHandedOn();
    }
    readsJdkValues |=
        holds
            || JdkValues.isOptional(owner)
            || owner == Number.class
            || owner == Comparable.class
            || (JdkValues.isBox(owner) && call.getOpcode() != INVOKESTATIC);
  }

  /** The JDK's code may call any method that a class implements for one of its interfaces. */
  private void callBack() {
    for (Class<?> type : classes) {
      for (Class<?> face : type.getInterfaces()) {
        for (Method method : Fields.isPlatform(face) ? face.getMethods() : new Method[0]) {
          String signature = method.getName() + Type.getMethodDescriptor(method);
          call(signature, handedOn(2 * method.getParameterCount() + 1));
          add(HANDED_ON, flow(signature));
        }
      }
    }
  }

  private void compareHandedOn() {
    readsJdkValues = true;
    compare(flow(HANDED_ON), flow(HANDED_ON));
    call(EQUALS, handedOn(2));
  }

  private List<Set<Target>> handedOn(int words) {
    return Collections.nCopies(words, Set.copyOf(flow(HANDED_ON)));
  }

  /**
   * Returns whether the rules may store an object of a static in a field, or with none in an array.
   */
  boolean storesStatic(@Nullable Field field, Class<?> type) {
    return flow(field == null ? ELEMENTS : field.getName()).stream()
        .anyMatch(target -> target.viaStatic && type.isInstance(target.object));
  }

  /** As {@link #storesStatic}, where no field may also mean a collection. */
  boolean mayHandOnStatic(@Nullable Field field, Class<?> type) {
    return storesStatic(field, type)
        || (field == null
            && flow(HANDED_ON).stream()
                .anyMatch(target -> target.viaStatic && type.isInstance(target.object)));
  }

  /** Returns what the rules may store in a field, or with none in any array or collection. */
  List<Object> mayHold(@Nullable Field field) {
    Set<Target> all = new HashSet<>(flow(field == null ? ELEMENTS : field.getName()));
    all.addAll(field == null ? flow(HANDED_ON) : Set.of());
    return all.stream().map(Target::object).toList();
  }

  /** Returns whether the rules may assign an object's field, or with none its elements. */
  boolean assigns(Object object, @Nullable Field field) {
    return written
        .getOrDefault(object, Set.of())
        .contains(field == null ? ELEMENTS : field.getName());
  }

  /** Keeps the results of a getter apart for each call, since records are read through them. */
  private Set<Target> inlineGetter(Class<?> type, MethodNode method, Set<Target> receivers) {
    List<String> path = RuleBytecode.getterPath(method);
    Set<Target> values = new HashSet<>(path.isEmpty() ? Set.of() : receivers);
    values.removeIf(receiver -> !type.isInstance(receiver.object));
    for (String field : path) {
      values = read(values, field);
      values.addAll(flow(field));
    }
    return values;
  }

  private void call(String method, List<Set<Target>> arguments) {
    changed |= called.add(method);
    for (int i = 0; i < arguments.size(); i++) {
      add(method + i, arguments.get(i));
    }
  }

  private void compare(Set<Target> left, Set<Target> right) {
    if (List.of(left, right).stream()
        .allMatch(
            side ->
                side.stream()
                    .anyMatch(
                        target ->
                            !(target.object instanceof Enum
                                || target.object instanceof NewArray)))) {
      compares = true;
      for (Set<Target> side : List.of(left, right)) {
        side.stream().filter(Target::viaStatic).forEach(t -> comparedViaStatic.add(t.object));
      }
    }
  }

  private Set<Target> read(Set<Target> owners, String member) {
    Set<Target> found = new HashSet<>();
    for (Target owner : owners) {
      if (owner.object instanceof NewArray array) {
        found.addAll(made(member.equals(ELEMENTS) ? array.rows() : null));
        continue;
      }
      if (use(owner, member) && owner.object instanceof Object[] elements) {
        for (Object element : elements) {
          found.addAll(targets(element, owner.viaStatic));
        }
      }
      for (Field field : Fields.of(owner.object.getClass())) {
        if (field.getName().equals(member) && !field.getType().isPrimitive()) {
          Object value = Fields.isTransient(field) ? null : Fields.get(field, owner.object);
          found.addAll(targets(value, owner.viaStatic));
        }
      }
    }
    return found;
  }

  private void write(Set<Target> owners, String member) {
    for (Target owner : owners) {
      if (!(owner.object instanceof NewArray) && use(owner, member)) {
        written.computeIfAbsent(owner.object, unused -> new HashSet<>()).add(member);
      }
    }
  }

  /** Returns whether the object has such a member. */
  private boolean use(Target owner, String member) {
    Class<?> type = owner.object.getClass();
    boolean has =
        type.isArray()
            ? member.equals(ELEMENTS)
            : Fields.of(type).stream()
                .anyMatch(field -> field.getName().equals(member) && !Fields.isTransient(field));
    if (has && owner.viaStatic) {
      usedViaStatic.computeIfAbsent(owner.object, unused -> new HashSet<>()).add(member);
    }
    return has;
  }

  private Set<Target> readStatic(Class<?> user, FieldInsnNode read) throws ClassNotFoundException {
    Class<?> owner = RuleBytecode.resolve(user, read.owner);
    if (read.desc.length() > 1 && (intoNewClasses || classes.contains(owner))) {
      for (Class<?> type : RuleBytecode.ancestry(owner)) {
        for (Field field : type.getDeclaredFields()) {
          if (field.getName().equals(read.name) && Modifier.isStatic(field.getModifiers())) {
            return targets(Fields.get(Fields.open(field), null), true);
          }
        }
      }
    }
    return Set.of();
  }

  /** A field that holds one constant of an enum may come to hold any. */
  private Set<Target> targets(@Nullable Object value, boolean viaStatic) {
    Set<Target> all = new HashSet<>();
    if (value != null
        && intoNewClasses
        && JdkValues.includes(value.getClass())
        && opened.add(new Target(value, viaStatic))) {
      JdkValues.contents(value).forEach(held -> add(HANDED_ON, targets(held, viaStatic)));
      if (value.getClass().isHidden()) {
        changed |= heldLambdas.add(value.getClass());
      }
    }
    if (value != null
        && intoNewClasses
        && CollectionKind.of(value) != null
        && opened.add(new Target(value, viaStatic))) {
      CollectionKind.contents(value).forEach(held -> add(HANDED_ON, targets(held, viaStatic)));
    }
    if (value != null && !Fields.isOpaque(value)) {
      for (Object one :
          value instanceof Enum<?> constant
              ? constant.getDeclaringClass().getEnumConstants()
              : new Object[] {value}) {
        if (!classes.contains(one.getClass())) {
          changed |= classes.addAll(RuleBytecode.ancestry(one.getClass()));
        }
        all.add(new Target(one, viaStatic || one instanceof Enum));
      }
    }
    return all;
  }

  private Set<Target> made(@Nullable NewArray array) {
    return array == null
        ? Set.of()
        : Set.of(newArrays.computeIfAbsent(array, key -> new Target(key, false)));
  }

  private Set<Target> flow(Object key) {
    return flows.computeIfAbsent(key, unused -> new HashSet<>());
  }

  private void add(Object key, Set<Target> targets) {
    changed |= flow(key).addAll(targets);
  }
}

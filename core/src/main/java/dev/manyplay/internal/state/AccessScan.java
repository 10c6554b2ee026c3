package dev.manyplay.internal.state;

import static dev.manyplay.internal.state.ObjectAccess.ELEMENTS;
import static dev.manyplay.internal.state.ObjectAccess.HANDED_ON;

import dev.manyplay.UnsupportedGameException;
import dev.manyplay.internal.state.ObjectAccess.Target;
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
 * Finds the {@link ObjectAccess} of a game's methods. It follows references through the bytecode,
 * whatever the order of statements, and a virtual call counts for every known class that has the
 * method. Whatever the rules hand to a lambda or a class of java.util may come out of any other.
 */
final class AccessScan implements Opcodes {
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

  /** An object that a field, or with none an element, may hold. */
  record Possible(@Nullable Field field, Object object, boolean isStatic, boolean inCollection) {}

  private final Set<String> lambdaMethods = new HashSet<>();
  private final Map<InvokeDynamicInsnNode, MethodInsnNode> lambdaCalls = new HashMap<>();

  private final Set<String> called = new HashSet<>();
  private final IdentityHashMap<MethodNode, List<Step>> bodies = new IdentityHashMap<>();

  private final ObjectAccess access = new ObjectAccess();

  static ObjectAccess of(Object game) {
    return of(game, List.of());
  }

  /** Takes what some members may hold in other positions of the same layout. */
  static ObjectAccess of(Object game, List<Possible> possible) {
    return new AccessScan(game, possible).access;
  }

  private AccessScan(Object game, List<Possible> possible) {
    for (Possible one : possible) {
      access.add(
          one.field == null ? ELEMENTS : one.field.getName(),
          access.targets(one.object, one.isStatic));
      if (one.inCollection) {
        access.add(HANDED_ON, access.targets(one.object, one.isStatic));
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
    access.intoNewClasses = false;
    run(game, List.copyOf(RuleBytecode.HOST_METHODS));
  }

  private void run(Object game, List<String> entries) {
    entries.forEach(entry -> call(entry, List.of(access.targets(game, false))));
    while (access.changed) {
      access.changed = false;
      if (access.intoNewClasses) {
        List.copyOf(access.heldLambdas).forEach(this::callHeld);
      }
      for (Class<?> type : List.copyOf(access.classes)) {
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
      sources.forEach(source -> all.addAll(access.flow(source)));
      in.add(all);
    }
    AbstractInsnNode at = step.instruction();
    String member = at instanceof FieldInsnNode field ? field.name : ELEMENTS;
    try {
      switch (at.getOpcode()) {
        case ARETURN -> access.add(method, in.get(0));
        case IF_ACMPEQ, IF_ACMPNE -> access.compare(in.get(0), in.get(1));
        case GETSTATIC -> access.add(at, readStatic(user, (FieldInsnNode) at));
        case NEWARRAY, ANEWARRAY, MULTIANEWARRAY ->
            access.add(at, access.made(access.intoNewClasses ? NewArray.at(user, at) : null));
        case INVOKEDYNAMIC -> {
          if (access.intoNewClasses) {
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
          Set<Target> values = access.read(in.get(0), member);
          if (at instanceof FieldInsnNode field
              ? field.desc.length() > 1
              : at.getOpcode() == AALOAD) {
            access.add(at, values);
            access.add(at, access.flow(member));
          }
        }
        default -> {
          if (at.getOpcode() != AASTORE) {
            in.get(0).removeIf(target -> target.object() instanceof Object[]);
          }
          access.write(in.get(0), member);
          access.add(member, in.get(in.size() - 1));
        }
      }
    } catch (ClassNotFoundException | LinkageError | UnsupportedGameException ignored) {
      // The compiler refuses these, with their place, if the rules do get there.
    }
  }

  private void invoke(Class<?> user, MethodInsnNode call, List<Set<Target>> in)
      throws ClassNotFoundException {
    Class<?> owner = RuleBytecode.resolve(user, call.owner);
    if (access.intoNewClasses) {
      access.changed |= access.classes.addAll(RuleBytecode.ancestry(owner));
      handOn(owner, call, in);
      if (call.name.equals("<init>")
          && !Fields.isPlatform(owner)
          && !Modifier.isAbstract(owner.getModifiers())) {
        access.created.add(owner);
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
      access.add(call, access.flow(prefix + signature));
    }
    for (Class<?> type :
        Type.getReturnType(call.desc).getSort() < Type.ARRAY
            ? List.<Class<?>>of()
            : List.copyOf(access.classes)) {
      for (MethodNode method : RuleBytecode.methodsOf(type)) {
        if (method.name.equals(call.name) && method.desc.equals(call.desc) && !in.isEmpty()) {
          access.add(call, inlineGetter(type, method, in.get(0)));
        }
      }
    }
    if (owner.isArray() && call.name.equals("clone")) {
      in.get(0)
          .forEach(original -> access.add(call, access.made(NewArray.like(original.object()))));
    }
    if (call.name.equals("equals") && in.size() == 2 && !call.desc.startsWith("([")) {
      access.compare(in.get(0), in.get(1));
    } else if (in.isEmpty() || !(Fields.isPlatform(owner) || owner.isArray())) {
      return;
    } else if (call.name.equals("requireNonNull")) {
      access.add(call, in.get(0));
    } else if (call.name.equals("arraycopy")) {
      access.add(ELEMENTS, access.read(in.get(0), ELEMENTS));
      access.write(in.get(2), ELEMENTS);
    } else if (WRITES_FIRST_ARGUMENT.contains(call.name)) {
      access.write(in.get(0), ELEMENTS);
      access.add(ELEMENTS, call.name.equals("fill") ? in.get(in.size() - 1) : Set.of());
    } else {
      in.forEach(argument -> access.add(ELEMENTS, access.read(argument, ELEMENTS)));
    }
  }

  private void invokeDynamic(Class<?> user, InvokeDynamicInsnNode site, List<Set<Target>> in)
      throws ClassNotFoundException {
    if (site.bsm.getOwner().endsWith("ObjectMethods") && site.name.equals("equals")) {
      for (Field field : Fields.of(user)) {
        in.forEach(side -> access.add(HANDED_ON, access.read(side, field.getName())));
        access.add(HANDED_ON, access.flow(field.getName()));
      }
      compareHandedOn();
    } else if (site.bsm.getOwner().endsWith("LambdaMetafactory")) {
      access.changed |= lambdaMethods.add(site.name);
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
      access.add(HANDED_ON, access.flow(call));
    }
  }

  /** A lambda that exists already counts for each of its kind in the class that made it. */
  private void callHeld(Class<?> lambda) {
    Class<?> host = Objects.requireNonNull(HeldLambdas.host(lambda));
    Class<?> face = lambda.getInterfaces()[0];
    access.changed |= access.classes.addAll(RuleBytecode.ancestry(face));
    access.readsJdkValues = true;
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
      in.forEach(argument -> access.add(HANDED_ON, argument));
      access.add(call, access.flow(HANDED_ON));
      if (call.desc.contains("[")) {
        in.forEach(argument -> access.add(HANDED_ON, access.read(argument, ELEMENTS)));
        access.add(HANDED_ON, access.flow(ELEMENTS));
      }
    }
    if (holds) {
      callBack();
    }
    if (jdk && CALLS_EQUALS.contains(call.name) && owner != Arrays.class) {
      compareHandedOn();
    }
    access.readsJdkValues |=
        holds
            || JdkValues.isOptional(owner)
            || owner == Number.class
            || owner == Comparable.class
            || (JdkValues.isBox(owner) && call.getOpcode() != INVOKESTATIC);
  }

  /** The JDK's code may call any method that a class implements for one of its interfaces. */
  private void callBack() {
    for (Class<?> type : access.classes) {
      for (Class<?> face : type.getInterfaces()) {
        for (Method method : Fields.isPlatform(face) ? face.getMethods() : new Method[0]) {
          String signature = method.getName() + Type.getMethodDescriptor(method);
          call(signature, handedOn(2 * method.getParameterCount() + 1));
          access.add(HANDED_ON, access.flow(signature));
        }
      }
    }
  }

  private void compareHandedOn() {
    access.readsJdkValues = true;
    access.compare(access.flow(HANDED_ON), access.flow(HANDED_ON));
    call(EQUALS, handedOn(2));
  }

  private List<Set<Target>> handedOn(int words) {
    return Collections.nCopies(words, Set.copyOf(access.flow(HANDED_ON)));
  }

  /** Keeps the results of a getter apart for each call, since records are read through them. */
  private Set<Target> inlineGetter(Class<?> type, MethodNode method, Set<Target> receivers) {
    List<String> path = RuleBytecode.getterPath(method);
    Set<Target> values = new HashSet<>(path.isEmpty() ? Set.of() : receivers);
    values.removeIf(receiver -> !type.isInstance(receiver.object()));
    for (String field : path) {
      values = access.read(values, field);
      values.addAll(access.flow(field));
    }
    return values;
  }

  private void call(String method, List<Set<Target>> arguments) {
    access.changed |= called.add(method);
    for (int i = 0; i < arguments.size(); i++) {
      access.add(method + i, arguments.get(i));
    }
  }

  private Set<Target> readStatic(Class<?> user, FieldInsnNode read) throws ClassNotFoundException {
    Class<?> owner = RuleBytecode.resolve(user, read.owner);
    if (read.desc.length() > 1 && (access.intoNewClasses || access.classes.contains(owner))) {
      for (Class<?> type : RuleBytecode.ancestry(owner)) {
        for (Field field : type.getDeclaredFields()) {
          if (field.getName().equals(read.name) && Modifier.isStatic(field.getModifiers())) {
            return access.targets(Fields.get(Fields.open(field), null), true);
          }
        }
      }
    }
    return Set.of();
  }
}

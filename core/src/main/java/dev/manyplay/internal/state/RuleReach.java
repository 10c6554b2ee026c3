package dev.manyplay.internal.state;

import dev.manyplay.Copyable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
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
 * The statics and the methods of the JDK that a game's rules may use. It follows calls through the
 * bytecode, and a virtual call counts for every known class that has the method.
 */
public final class RuleReach {
  private static final Set<String> HOST_METHODS = Set.of("moveName", "symmetries");

  /** Methods that the JDK calls for the rules. */
  private static final Set<String> CALLBACKS =
      Set.of(
          "equals(Ljava/lang/Object;)Z",
          "hashCode()I",
          "compareTo(Ljava/lang/Object;)I",
          "compare(Ljava/lang/Object;Ljava/lang/Object;)I");

  final Set<Class<?>> classes = new LinkedHashSet<>();
  private final Map<Field, String> statics = new LinkedHashMap<>();
  private final Map<String, String> jdkCalls = new LinkedHashMap<>();
  private final Set<String> virtualCalls = new HashSet<>(CALLBACKS);
  private final Set<String> exactCalls = new HashSet<>();
  private final Set<MethodNode> scanned = new HashSet<>();

  /** Returns each static field, with the first method found that uses it. */
  public Map<Field, String> statics() {
    return statics;
  }

  /**
   * Returns each method, as in {@code java/lang/Math.random()D}, with the first method found that
   * calls it.
   */
  public Map<String, String> jdkCalls() {
    return jdkCalls;
  }

  void add(@Nullable Class<?> type) {
    if (type == null || type.isArray() || Fields.isPlatform(type)) {
      return;
    } else if (isLibrary(type)) {
      // The library calls the rules through its own interfaces.
      for (Method method : type.isInterface() ? type.getMethods() : new Method[0]) {
        if (!HOST_METHODS.contains(method.getName())) {
          virtualCalls.add(method.getName() + Type.getMethodDescriptor(method));
        }
      }
      return;
    }
    if (classes.add(type)) {
      add(type.getSuperclass());
      Arrays.stream(type.getInterfaces()).forEach(this::add);
      if (type.isHidden()) {
        // Which of its host's lambdas this one runs cannot be told.
        Class<?> host = type.getNestHost();
        for (Class<?> member : host.getNestMembers()) {
          if (type.getName().startsWith(member.getName() + "$$Lambda")) {
            add(member);
            RuleBytecode.methodsOf(member).stream()
                .filter(
                    one -> one.name.startsWith("lambda$") && !one.name.startsWith("lambda$main"))
                .forEach(one -> exactCalls.add(member.getName() + one.name + one.desc));
          }
        }
      }
    }
  }

  private static boolean isLibrary(Class<?> type) {
    return type.getPackageName().equals(Copyable.class.getPackageName())
        && Objects.equals(
            type.getProtectionDomain().getCodeSource(),
            Copyable.class.getProtectionDomain().getCodeSource());
  }

  /** Scans the methods that have come within reach, and returns whether there were any. */
  boolean advance() {
    int before = scanned.size();
    for (Class<?> type : List.copyOf(classes)) {
      for (MethodNode method :
          type.isHidden() ? List.<MethodNode>of() : RuleBytecode.methodsOf(type)) {
        String signature = method.name + method.desc;
        boolean virtual = (method.access & Opcodes.ACC_STATIC) == 0;
        if ((exactCalls.contains(type.getName() + signature)
                || (virtual && virtualCalls.contains(signature)))
            && scanned.add(method)) {
          for (AbstractInsnNode instruction : method.instructions.toArray()) {
            scan(type, type.getSimpleName() + "." + method.name, instruction);
          }
        }
      }
    }
    return scanned.size() > before;
  }

  private void scan(Class<?> user, String place, AbstractInsnNode at) {
    try {
      if (at instanceof MethodInsnNode call) {
        boolean virtual =
            at.getOpcode() == Opcodes.INVOKEVIRTUAL || at.getOpcode() == Opcodes.INVOKEINTERFACE;
        call(user, place, call.owner, call.name + call.desc, virtual);
      } else if (at instanceof InvokeDynamicInsnNode dynamic) {
        for (Object argument : dynamic.bsmArgs) {
          if (argument instanceof Handle body && body.getTag() >= Opcodes.H_INVOKEVIRTUAL) {
            boolean virtual =
                body.getTag() == Opcodes.H_INVOKEVIRTUAL
                    || body.getTag() == Opcodes.H_INVOKEINTERFACE;
            call(user, place, body.getOwner(), body.getName() + body.getDesc(), virtual);
          }
        }
      } else if (at instanceof FieldInsnNode field
          && (at.getOpcode() == Opcodes.GETSTATIC || at.getOpcode() == Opcodes.PUTSTATIC)) {
        useStatic(resolve(user, field.owner), field.name, place);
      }
    } catch (ClassNotFoundException | LinkageError ignored) {
      // The rules fail with the same error, if they do get there.
    }
  }

  private void call(
      Class<?> user, String place, String ownerName, String signature, boolean virtual)
      throws ClassNotFoundException {
    Class<?> owner = resolve(user, ownerName);
    add(owner);
    if (Fields.isPlatform(owner)) {
      jdkCalls.putIfAbsent(ownerName + "." + signature, place);
    }
    if (virtual) {
      virtualCalls.add(signature);
    }
    for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
      exactCalls.add(type.getName() + signature);
    }
  }

  private void useStatic(@Nullable Class<?> owner, String name, String place) {
    if (owner == null || Fields.isPlatform(owner)) {
      return;
    }
    for (Field field : owner.getDeclaredFields()) {
      if (field.getName().equals(name)) {
        if (!field.isSynthetic() && field.trySetAccessible()) {
          statics.putIfAbsent(field, place);
        }
        return;
      }
    }
    useStatic(owner.getSuperclass(), name, place);
    Arrays.stream(owner.getInterfaces()).forEach(parent -> useStatic(parent, name, place));
  }

  private static Class<?> resolve(Class<?> user, String name) throws ClassNotFoundException {
    return Class.forName(name.replace('/', '.'), false, user.getClassLoader());
  }
}

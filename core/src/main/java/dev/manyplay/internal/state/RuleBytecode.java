package dev.manyplay.internal.state;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** The bytecode of a game's classes, for the scans that come before compiling. */
final class RuleBytecode implements Opcodes {
  static final Set<String> HOST_METHODS =
      Set.of("moveName(I)Ljava/lang/String;", "toString()Ljava/lang/String;");
  private static final ClassValue<List<MethodNode>> METHODS =
      new ClassValue<>() {
        @Override
        protected List<MethodNode> computeValue(Class<?> type) {
          ClassNode node = new ClassNode();
          try (InputStream in =
              type.getResourceAsStream("/" + Type.getInternalName(type) + ".class")) {
            new ClassReader(in).accept(node, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
          } catch (IOException | IllegalArgumentException leftToTheCompiler) {
            return List.of();
          }
          return node.methods;
        }
      };

  private RuleBytecode() {}

  static List<MethodNode> methodsOf(Class<?> type) {
    return METHODS.get(type);
  }

  static boolean isForHost(MethodNode method) {
    return HOST_METHODS.contains(method.name + method.desc) || method.name.equals("main");
  }

  /** Returns the fields that a method follows from {@code this}, if it does nothing else. */
  static List<String> getterPath(MethodNode method) {
    AbstractInsnNode at = method.instructions.getFirst();
    if ((method.access & ACC_STATIC) != 0 || !(at instanceof VarInsnNode load) || load.var != 0) {
      return List.of();
    }
    List<String> path = new ArrayList<>();
    for (at = at.getNext(); at.getOpcode() == GETFIELD; at = at.getNext()) {
      path.add(((FieldInsnNode) at).name);
    }
    return at.getOpcode() == ARETURN ? path : List.of();
  }

  static Class<?> resolve(Class<?> user, String name) throws ClassNotFoundException {
    return Class.forName(name.replace('/', '.'), false, user.getClassLoader());
  }

  static List<Class<?>> ancestry(@Nullable Class<?> type) {
    List<Class<?>> all = new ArrayList<>();
    if (type != null && !Fields.isPlatform(type) && !type.isArray() && !type.isHidden()) {
      all.add(type);
      for (Class<?> parent : type.getInterfaces()) {
        all.addAll(ancestry(parent));
      }
      all.addAll(ancestry(type.getSuperclass()));
    }
    return all;
  }
}

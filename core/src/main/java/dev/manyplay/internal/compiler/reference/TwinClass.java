package dev.manyplay.internal.compiler.reference;

import dev.manyplay.internal.compiler.bytecode.ClassFile;
import dev.manyplay.internal.compiler.bytecode.CollectionCalls;
import dev.manyplay.internal.compiler.bytecode.LambdaSite;
import dev.manyplay.internal.compiler.bytecode.LoopLimits;
import dev.manyplay.internal.compiler.collections.Capacity;
import dev.manyplay.internal.compiler.lower.StaticData;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.kernel.Atomics;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Writes a class's twin: the same code with bounds, loop limits and canonical NaN bits, fields that
 * generated code can reach, and statics that are copied in rather than computed a second time.
 */
final class TwinClass implements Opcodes {
  private static final String INITIALISER = "<clinit>";
  private static final String LAMBDA_FACTORY = "lambda-factory-";

  private TwinClass() {}

  static byte[] write(
      ClassFile original, StaticData statics, CollectionCalls.Sizer sizer, boolean measuring) {
    ClassNode twin = original.parse(null);
    twin.access = opened(twin.access) & ~ACC_RECORD;
    twin.recordComponents = null;
    for (FieldNode field : twin.fields) {
      field.access = opened(field.access) & ((field.access & ACC_STATIC) == 0 ? ~ACC_FINAL : ~0);
    }
    for (MethodNode method : twin.methods) {
      CollectionCalls.substitute(original, method, statics.bounds().resized(), sizer);
      LoopLimits.add(original, method);
      TwinBounds.count(original.type(), method, statics.bounds());
      if (measuring && original.type() == Capacity.class && method.name.equals("require")) {
        TwinBounds.measure(method);
      }
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        hideNanBits(instruction, method.instructions);
      }
    }
    // Lowering replaces Atomics whole, so it has no snapshot of that class's statics.
    if (original.type() != Atomics.class) {
      twin.methods.removeIf(method -> method.name.equals(INITIALISER));
      twin.methods.add(initialiser(original.type(), statics));
    }
    List<LambdaSite> sites = original.lambdaSites();
    for (int i = 0; i < sites.size(); i++) {
      twin.methods.add(lambdaFactory(sites.get(i), i));
    }
    ClassWriter writer =
        new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
          @Override
          protected ClassLoader getClassLoader() {
            return original.type().getClassLoader();
          }
        };
    twin.accept(writer);
    return writer.toByteArray();
  }

  /**
   * Returns the name of the twin's static method that makes the lambdas of a site from their
   * captures.
   */
  static String factoryName(LambdaSite site) {
    List<LambdaSite> sites = site.owner().lambdaSites();
    return LAMBDA_FACTORY
        + IntStream.range(0, sites.size())
            .filter(i -> sites.get(i).actsAs(site))
            .findFirst()
            .orElseThrow();
  }

  private static MethodNode lambdaFactory(LambdaSite site, int number) {
    MethodNode method =
        new MethodNode(
            ACC_PUBLIC | ACC_STATIC | ACC_SYNTHETIC,
            LAMBDA_FACTORY + number,
            site.instruction().desc,
            null,
            null);
    int slot = 0;
    for (Type captured : site.captured()) {
      method.visitVarInsn(captured.getOpcode(ILOAD), slot);
      slot += captured.getSize();
    }
    site.instruction().accept(method);
    method.visitInsn(ARETURN);
    return method;
  }

  private static int opened(int access) {
    return (access & ~(ACC_PRIVATE | ACC_PROTECTED)) | ACC_PUBLIC;
  }

  private static void hideNanBits(AbstractInsnNode instruction, InsnList code) {
    if (instruction instanceof MethodInsnNode call) {
      if (call.owner.equals("java/lang/Float") || call.owner.equals("java/lang/Double")) {
        call.name = call.name.replace("Raw", "");
        if (call.name.equals("floatToFloat16")) {
          code.insertBefore(
              call, new MethodInsnNode(INVOKESTATIC, call.owner, "floatToIntBits", "(F)I"));
          code.insertBefore(
              call, new MethodInsnNode(INVOKESTATIC, call.owner, "intBitsToFloat", "(I)F"));
        }
      } else if (call.owner.equals("java/lang/Math") && call.name.equals("copySign")) {
        call.owner = "java/lang/StrictMath";
      }
    }
  }

  private static MethodNode initialiser(Class<?> type, StaticData statics) {
    MethodNode method = new MethodNode(ACC_STATIC, INITIALISER, "()V", null, null);
    // An enum's constants come first, since an EnumSet among the others asks for them.
    for (Field field :
        Arrays.stream(type.getDeclaredFields())
            .sorted(Comparator.comparing(each -> !StaticData.holdsConstants(each)))
            .toList()) {
      if (statics.isRead(field, null)) {
        if (field.getType().isPrimitive()) {
          Object value = Objects.requireNonNull(statics.snapshot(field, null));
          method.visitLdcInsn(
              value instanceof Boolean ? (int) Constant.unbox(value).bits() : value);
        } else {
          askLoader(method, field);
        }
        method.visitFieldInsn(
            PUTSTATIC,
            Type.getInternalName(type),
            field.getName(),
            Type.getDescriptor(field.getType()));
      }
    }
    method.visitInsn(RETURN);
    return method;
  }

  private static void askLoader(MethodNode method, Field field) {
    String function = "java/util/function/BiFunction";
    method.visitLdcInsn(Type.getType(field.getDeclaringClass()));
    method.visitMethodInsn(
        INVOKEVIRTUAL, "java/lang/Class", "getClassLoader", "()Ljava/lang/ClassLoader;", false);
    method.visitTypeInsn(CHECKCAST, function);
    method.visitLdcInsn(field.getDeclaringClass().getName());
    method.visitLdcInsn(field.getName());
    method.visitMethodInsn(
        INVOKEINTERFACE,
        function,
        "apply",
        "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;",
        true);
    method.visitTypeInsn(CHECKCAST, Type.getInternalName(field.getType()));
  }
}

package dev.manyplay.internal.compiler.bytecode;

import java.io.Serializable;
import java.lang.invoke.LambdaMetafactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** The instruction that makes a lambda or a method reference, and the class that it stands in. */
public record LambdaSite(ClassFile owner, InvokeDynamicInsnNode instruction) {
  private static final int FLAGS = 3;

  public static boolean isOne(AbstractInsnNode instruction) {
    return instruction instanceof InvokeDynamicInsnNode call
        && call.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory");
  }

  /** Returns the functional interface, and then any others that the lambda implements. */
  public List<Class<?>> interfaces() {
    List<Class<?>> all = new ArrayList<>();
    all.add(owner.resolve(Type.getReturnType(instruction.desc)));
    extras(Type.OBJECT).forEach(marker -> all.add(owner.resolve(marker)));
    if (instruction.bsmArgs.length > FLAGS
        && ((Integer) instruction.bsmArgs[FLAGS] & LambdaMetafactory.FLAG_SERIALIZABLE) != 0) {
      all.add(Serializable.class);
    }
    return all;
  }

  /** Returns whether a method is the lambda's own, rather than a default or one of Object. */
  public boolean declares(String name, String descriptor) {
    Type type = Type.getMethodType(descriptor);
    return name.equals(instruction.name)
        && (type.equals(erased()) || extras(Type.METHOD).contains(type));
  }

  /** Returns the type of the interface's method. */
  public Type erased() {
    return (Type) instruction.bsmArgs[0];
  }

  /** Returns the method that a call runs, on the captured values and then the arguments. */
  public Handle body() {
    return (Handle) instruction.bsmArgs[1];
  }

  /** Returns the type of the interface's method with its type arguments filled in. */
  public Type instantiated() {
    return (Type) instruction.bsmArgs[2];
  }

  /** Returns whether the lambdas of another site do the same. */
  public boolean actsAs(LambdaSite other) {
    return owner == other.owner
        && instruction.name.equals(other.instruction.name)
        && instruction.desc.equals(other.instruction.desc)
        && Arrays.equals(instruction.bsmArgs, other.instruction.bsmArgs);
  }

  public List<Type> captured() {
    return List.of(Type.getArgumentTypes(instruction.desc));
  }

  private List<Type> extras(int sort) {
    return Arrays.stream(instruction.bsmArgs)
        .skip(FLAGS)
        .filter(each -> each instanceof Type type && type.getSort() == sort)
        .map(Type.class::cast)
        .toList();
  }
}

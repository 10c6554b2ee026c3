package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.bytecode.ClassFile;
import dev.manyplay.internal.compiler.bytecode.LambdaSite;
import dev.manyplay.internal.compiler.bytecode.Members;
import dev.manyplay.internal.compiler.lower.Value.Primitive;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.state.Bounds;
import dev.manyplay.internal.state.HeldLambdas;
import dev.manyplay.internal.state.JdkValues;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Lowers lambdas and method references. Each is an object whose parts are the values it captured.
 */
final class Lambdas implements Opcodes {
  /**
   * The JVM's twins change calls of these, to hide the bits of a NaN, but not references to them.
   */
  private static final Set<String> SHOW_NAN_BITS =
      Set.of("floatToRawIntBits", "doubleToRawLongBits", "floatToFloat16", "copySign");

  private final Pass pass;
  private final Set<Region> forwarding = new HashSet<>();

  Lambdas(Pass pass) {
    this.pass = pass;
  }

  Reference make(LambdaSite site, List<Value> captured) {

    Reference lambda = pass.allocation.newComposite(site.interfaces().get(0), "lambda", captured);
    lambda.regions().get(0).lambda = site;
    return lambda;
  }

  /** Calls any method of the lambda that a region holds; the first argument is that lambda. */
  @Nullable Value call(Region region, MethodInsnNode call, List<Value> arguments) {
    LambdaSite site = region.lambda == null ? identify(region) : region.lambda;
    if (site == null) {
      return null;
    } else if (!site.declares(call.name, call.desc)) {
      return pass.calls.run(
          Members.inherited(site.interfaces(), call.name, call.desc), call, arguments);
    }
    if (!forwarding.add(region)) {
      pass.refuse("calls a lambda by recursion", RefusalAdvice.STACK);
      return null;
    }
    Value result =
        pass.access.onMember(
            (Reference) arguments.get(0),
            (same, member) ->
                runBody(
                    region,
                    member,
                    arguments.subList(1, arguments.size()),
                    Type.getReturnType(call.desc)));
    forwarding.remove(region);
    return result;
  }

  /** Finds where the lambdas of a region, which existed before the rollout, were made. */
  private @Nullable LambdaSite identify(Region region) {
    String calls = "calls the lambda in " + region.path;
    if (HeldLambdas.host(region.type) == null) {
      pass.refuse(
          calls + ", which the JDK made before the rollout",
          "make it in the rules, or write it as a lambda of your own");
    } else if (!region.members.stream().allMatch(JdkValues::isImmutable)) {
      pass.refuse(
          calls + ", which captures an object that can change",
          "pass that object as an argument, or make the lambda in the rules");
    } else {
      List<Object> objects =
          pass.heap.regions().stream().flatMap(each -> each.members.stream()).toList();
      region.lambda = pass.statics.lambdas().find(region.type, pass.statics.owners(), objects);
      if (region.lambda == null) {
        pass.refuse(
            calls + ", which cannot be told from others of its type",
            "give it to a final field, an enum constant or a record in a List.of, with no loop or condition before that");
      }
    }
    return region.lambda;
  }

  /** Runs a lambda's body, converting arguments and result as {@link LambdaMetafactory} does. */
  @Nullable Value runBody(Region region, Operand member, List<Value> arguments, Type returned) {
    LambdaSite site = Objects.requireNonNull(region.lambda);
    Handle body = site.body();
    if (body.getOwner().startsWith("java/") && SHOW_NAN_BITS.contains(body.getName())) {
      pass.refuse("calls " + body.getName() + " through a method reference", "call it in a lambda");
      return null;
    }
    ClassFile file = site.owner();
    Class<?> owner = file.resolve(body.getOwner());
    boolean constructs = body.getTag() == H_NEWINVOKESPECIAL;
    List<Class<?>> wanted = new ArrayList<>();
    if (body.getTag() != H_INVOKESTATIC && !constructs) {
      wanted.add(owner);
    }
    Arrays.stream(Type.getArgumentTypes(body.getDesc())).map(file::resolve).forEach(wanted::add);

    List<Value> values = new ArrayList<>();
    pass.heap.parts(region).forEach(part -> values.add(part.load(pass.code, member)));
    Type[] given = site.instantiated().getArgumentTypes();
    for (int i = 0; i < given.length; i++) {
      Class<?> from = file.resolve(given[i]);
      Value checked =
          arguments.get(i) instanceof Reference object
              ? pass.access.cast(object, from)
              : arguments.get(i);
      values.add(convert(checked, from, wanted.get(values.size())));
    }
    if (constructs && Bounds.boundedClass(owner) != null) {
      // The JVM's twins count what the rules create at each NEW, which this has not.
      pass.refuse(
          "creates a " + owner.getSimpleName() + " through a method reference", "write a lambda");
    }
    if (constructs) {
      Reference object = pass.allocation.newObject(owner);
      pass.allocation.hold(object);
      values.add(0, object);
    }
    int opcode =
        switch (body.getTag()) {
          case H_INVOKESTATIC -> INVOKESTATIC;
          case H_INVOKESPECIAL, H_NEWINVOKESPECIAL -> INVOKESPECIAL;
          default -> INVOKEVIRTUAL;
        };
    Value result =
        pass.calls.invoke(
            owner,
            new MethodInsnNode(opcode, body.getOwner(), body.getName(), body.getDesc()),
            values);
    result = constructs ? pass.values.constructed((Reference) values.get(0)) : result;
    if (result == null || returned.getSort() == Type.VOID) {
      return null;
    }
    Class<?> made = constructs ? owner : file.resolve(Type.getReturnType(body.getDesc()));
    return convert(result, made, file.resolve(returned));
  }

  private Value convert(Value value, Class<?> from, Class<?> to) {
    if (!to.isPrimitive()) {
      return pass.access.cast(
          from.isPrimitive() ? pass.values.box(wrapped(from), value) : (Reference) value, to);
    }
    Value number = from.isPrimitive() ? value : unbox((Reference) value, from, to);
    return number == null
        ? Objects.requireNonNull(pass.standIn(Type.getType(to)))
        : new Primitive(pass.code.convert(number.operand(), Kind.of(to).widened()));
  }

  private @Nullable Value unbox(Reference box, Class<?> from, Class<?> to) {
    boolean known = JdkValues.isBox(from);
    Class<?> primitive = known ? MethodType.methodType(from).unwrap().returnType() : to;
    Class<?> owner =
        known || to == char.class || to == boolean.class ? wrapped(primitive) : Number.class;
    MethodInsnNode getter =
        new MethodInsnNode(
            INVOKEVIRTUAL,
            Type.getInternalName(owner),
            primitive + "Value",
            "()" + Type.getDescriptor(primitive));
    return pass.calls.invoke(owner, getter, List.of(pass.access.cast(box, owner)));
  }

  private static Class<?> wrapped(Class<?> primitive) {
    return MethodType.methodType(primitive).wrap().returnType();
  }
}

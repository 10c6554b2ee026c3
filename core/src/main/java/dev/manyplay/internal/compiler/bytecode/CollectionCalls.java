package dev.manyplay.internal.compiler.bytecode;

import dev.manyplay.AtMost;
import dev.manyplay.internal.compiler.collections.BoundedBits;
import dev.manyplay.internal.compiler.collections.BoundedDeque;
import dev.manyplay.internal.compiler.collections.BoundedList;
import dev.manyplay.internal.compiler.collections.CollectionMethods;
import dev.manyplay.internal.compiler.collections.OrdinalMap;
import dev.manyplay.internal.state.Bounds;
import dev.manyplay.internal.state.Fields;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Makes a method create substitutes in place of the JDK's collections, each with its bound. The JVM
 * and the lowering both run the result.
 */
public final class CollectionCalls implements Opcodes {
  /** Chooses the room of a collection. */
  public interface Sizer {
    /** Returns the bound to use, or {@link Bounds#MISSING} to keep the JDK's class. */
    int bound(String place, int declared);
  }

  /** A bound, and the place that has it. */
  public record Room(String place, int bound) {}

  /** Pushes the bound for one creation, and names that in the same way whoever reads the class. */
  private static final class BoundNode extends LdcInsnNode {
    final String site;

    BoundNode(int bound, String site) {
      super(bound);
      this.site = site;
    }
  }

  /** Stands for a missing bound in code that is lowered only to find its other problems. */
  public static final int UNKNOWN = -1;

  private static final Map<String, Class<?>> SUBSTITUTES =
      Map.of(
          "java/util/ArrayList", BoundedList.class,
          "java/util/ArrayDeque", BoundedDeque.class,
          "java/util/BitSet", BoundedBits.class,
          "java/util/EnumMap", OrdinalMap.class);
  private static final String BOUND_AND_PLACE = "ILjava/lang/String;)";

  private final ClassFile owner;
  private final MethodNode method;
  private final Sizer sizer;
  private final Map<String, Room> resized;
  private int sites;

  private CollectionCalls(
      ClassFile owner, MethodNode method, Map<String, Room> resized, Sizer sizer) {
    this.resized = resized;
    this.owner = owner;
    this.method = method;
    this.sizer = sizer;
  }

  /** Returns the name of the creation that a call passes a bound for, or null. */
  public static @Nullable String siteOf(MethodInsnNode call) {
    AbstractInsnNode place = call.getPrevious();
    return place != null && place.getPrevious() instanceof BoundNode bound ? bound.site : null;
  }

  /** Takes the creations that have the bound of a state's pool, by their names. */
  public static void substitute(
      ClassFile owner, MethodNode method, Map<String, Room> resized, Sizer sizer) {
    if (!Fields.isPlatform(owner.type())) {
      new CollectionCalls(owner, method, resized, sizer).run();
    }
  }

  private void run() {
    Deque<TypeInsnNode> unconstructed = new ArrayDeque<>();
    for (AbstractInsnNode at : method.instructions.toArray()) {
      if (at instanceof TypeInsnNode made && at.getOpcode() == NEW) {
        unconstructed.push(made);
      } else if (at instanceof MethodInsnNode call) {
        if (call.name.equals("<init>")
            && !unconstructed.isEmpty()
            && unconstructed.element().desc.equals(call.owner)) {
          construct(unconstructed.pop(), call);
        } else if ((call.owner.equals("java/util/Collections")
                || call.owner.equals("java/util/Arrays"))
            && ClassFile.of(CollectionMethods.class).access(call.name, call.desc) >= 0) {
          call.owner = Type.getInternalName(CollectionMethods.class);
        } else if (call.owner.equals("java/util/BitSet")
            && call.name.equals("clone")
            && at.getOpcode() == INVOKEVIRTUAL
            && passBound(call)) {
          String descriptor = "(Ljava/util/BitSet;" + BOUND_AND_PLACE + "Ljava/lang/Object;";
          method.instructions.set(
              call,
              new MethodInsnNode(
                  INVOKESTATIC, Type.getInternalName(BoundedBits.class), "copy", descriptor));
        }
      }
    }
  }

  private void construct(TypeInsnNode made, MethodInsnNode call) {
    Class<?> substitute = SUBSTITUTES.get(call.owner);
    boolean bounded = substitute != OrdinalMap.class;
    String descriptor = bounded ? call.desc.replace(")", BOUND_AND_PLACE) : call.desc;
    if (substitute != null
        && ClassFile.of(substitute).access(call.name, descriptor) >= 0
        && (!bounded || passBound(call))) {
      made.desc = Type.getInternalName(substitute);
      call.owner = made.desc;
      call.desc = descriptor;
    }
  }

  /** A collection that goes straight into a field with a bound has that one. */
  private boolean passBound(MethodInsnNode call) {
    String name = method.name.replaceFirst("^lambda\\$(.*)\\$\\d+$", "$1");
    String place = Bounds.place(owner.type(), name);
    int declared = name.equals(method.name) ? boundOf(method) : boundOfEnclosing(name);
    if (call.getNext() instanceof FieldInsnNode store && store.getOpcode() == PUTFIELD) {
      Field field = Members.field(owner.resolve(store.owner), store.name);
      if (Bounds.of(field) != Bounds.MISSING || declared == Bounds.MISSING) {
        place = Bounds.place(field);
        declared = Bounds.of(field);
      }
    }
    String site = owner.type().getName() + "." + method.name + method.desc + sites++;
    Room room = resized.getOrDefault(site, new Room(place, declared));
    int bound = sizer.bound(room.place, room.bound);
    if (bound != Bounds.MISSING) {
      method.instructions.insertBefore(call, new BoundNode(bound, site));
      method.instructions.insertBefore(call, new LdcInsnNode(room.place));
    }
    return bound != Bounds.MISSING;
  }

  private int boundOfEnclosing(String name) {
    return owner.parse(null).methods.stream()
        .filter(other -> other.name.equals(name))
        .mapToInt(CollectionCalls::boundOf)
        .reduce(Bounds.MISSING, Math::max);
  }

  static int boundOf(MethodNode method) {
    for (AnnotationNode each :
        method.visibleAnnotations == null ? List.<AnnotationNode>of() : method.visibleAnnotations) {
      if (each.desc.equals(Type.getDescriptor(AtMost.class))) {
        return Bounds.valid((Integer) each.values.get(1));
      }
    }
    return Bounds.MISSING;
  }
}

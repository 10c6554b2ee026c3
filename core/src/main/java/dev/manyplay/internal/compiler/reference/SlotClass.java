package dev.manyplay.internal.compiler.reference;

import dev.manyplay.internal.compiler.bytecode.Members;
import dev.manyplay.internal.state.Fields;
import dev.manyplay.internal.state.NodeGroup;
import dev.manyplay.internal.state.Packing;
import dev.manyplay.internal.state.StateLayout;
import dev.manyplay.internal.state.StateSlot;
import dev.manyplay.internal.state.Words;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.List;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Writes a subclass of {@link StateSlot} that moves one layout's fields without reflection. It has
 * an array of the members of each group, and for each column the constants that its codes mean.
 */
final class SlotClass implements Opcodes {
  private static final String OBJECTS = "[Ljava/lang/Object;";
  private static final String CODEC = Type.getInternalName(ObjIntConsumer.class);
  private static final int WORDS = 1;
  private static final int AT = 2;
  private static final int INDEX = 3;
  private static final int MEMBER = 4;

  private final String name;
  private final MethodVisitor code;
  private final boolean loading;

  private SlotClass(String name, MethodVisitor code, boolean loading) {
    this.name = name;
    this.code = code;
    this.loading = loading;
  }

  static byte[] write(StateLayout layout, int number) {
    String parent = Type.getInternalName(StateSlot.class);
    String name = parent + "$Layout" + number;
    ClassWriter writer =
        new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
          @Override
          protected String getCommonSuperClass(String one, String other) {
            return "java/lang/Object";
          }
        };
    writer.visit(V17, ACC_PUBLIC | ACC_FINAL, name, null, parent, null);
    List<NodeGroup> groups = layout.groups();
    for (int group = 0; group < groups.size(); group++) {
      writer.visitField(ACC_PUBLIC, members(group), descriptor(groups.get(group)), null, null);
      for (int column = 0; column < groups.get(group).columns().size(); column++) {
        writer.visitField(ACC_PUBLIC, constants(group, column), OBJECTS, null, null);
      }
    }
    for (String method : List.of("load", "store")) {
      MethodVisitor code = writer.visitMethod(ACC_PUBLIC, method, "([II)V", null, null);
      SlotClass generator = new SlotClass(name, code, method.equals("load"));
      if (!layout.variable().isEmpty()) {
        writer.visitField(ACC_PUBLIC, method, "L" + CODEC + ";", null, null);
        generator.ownField(method, "L" + CODEC + ";");
        generator.wordsAndOffset();
        code.visitMethodInsn(INVOKEINTERFACE, CODEC, "accept", "(Ljava/lang/Object;I)V", true);
      }
      for (int group = 0; group < groups.size(); group++) {
        for (int column = 0; column < groups.get(group).columns().size(); column++) {
          generator.column(groups.get(group), group, column);
        }
      }
      code.visitInsn(RETURN);
      code.visitMaxs(0, 0);
    }
    return writer.toByteArray();
  }

  /** Points a generated slot at the twins of the objects in the original slot. */
  static void bind(
      Object twin,
      StateSlot<?> slot,
      Function<Object, @Nullable Object> twinOf,
      UnaryOperator<@Nullable Object> twinOfReferent) {
    Object[] nodes = slot.layout().fixedNodes(slot.state);
    List<NodeGroup> groups = slot.layout().groups();
    for (int index = 0; index < groups.size(); index++) {
      NodeGroup group = groups.get(index);
      Object members = nodes[group.nodes().get(0)];
      if (group.nodes().size() > 1) {
        members = Array.newInstance(group.type(), group.nodes().size());
        for (int i = 0; i < group.nodes().size(); i++) {
          Array.set(members, i, nodes[group.nodes().get(i)]);
        }
      }
      set(twin, members(index), twinOf.apply(members));
      for (int column = 0; column < group.columns().size(); column++) {
        NodeGroup.Column part = group.columns().get(column);
        Object byCode =
            part.holdsReferences()
                ? slot.layout().referents(part).byCode(nodes).stream().map(twinOfReferent).toArray()
                : twinOf.apply(Packing.constantsByCode(part.type()));
        set(twin, constants(index, column), byCode);
      }
    }
  }

  /** Gives a generated slot what moves the variable part, which needs reflection. */
  static void bindVariablePart(
      Object twin, ObjIntConsumer<int[]> load, ObjIntConsumer<int[]> store) {
    set(twin, "load", load);
    set(twin, "store", store);
  }

  private static void set(Object twin, String field, @Nullable Object value) {
    Fields.set(Members.field(twin.getClass(), field), twin, value);
  }

  private static String members(int group) {
    return "members" + group;
  }

  private static String constants(int group, int column) {
    return "constants" + group + "_" + column;
  }

  private static String descriptor(NodeGroup group) {
    return (group.nodes().size() > 1 ? "[" : "") + Type.getDescriptor(group.type());
  }

  /** Moves one column. Columns follow each other without gaps, so the offset just runs on. */
  private void column(NodeGroup group, int groupIndex, int columnIndex) {
    boolean several = group.nodes().size() > 1;
    Label next = new Label();
    code.visitInsn(ICONST_0);
    code.visitVarInsn(ISTORE, INDEX);
    code.visitLabel(next);
    ownField(members(groupIndex), descriptor(group));
    if (several) {
      code.visitVarInsn(ILOAD, INDEX);
      code.visitInsn(AALOAD);
    }
    code.visitVarInsn(ASTORE, MEMBER);
    NodeGroup.Column column = group.columns().get(columnIndex);
    String constants = constants(groupIndex, columnIndex);
    Field field = column.field();
    if (field == null) {
      elements(column, constants);
    } else {
      if (loading) {
        loadField(field, constants);
      } else {
        storeField(field, constants);
      }
      code.visitIincInsn(AT, column.wordsEach());
    }
    if (several) {
      code.visitIincInsn(INDEX, 1);
      code.visitVarInsn(ILOAD, INDEX);
      code.visitLdcInsn(group.nodes().size());
      code.visitJumpInsn(IF_ICMPLT, next);
    }
  }

  private void elements(NodeGroup.Column column, String constants) {
    if (loading) {
      wordsAndOffset();
      code.visitVarInsn(ALOAD, MEMBER);
      ownField(constants, OBJECTS);
      call(Packing.class, "unpackArray", "([IILjava/lang/Object;" + OBJECTS + ")V");
    } else if (column.holdsReferences()) {
      code.visitVarInsn(ALOAD, MEMBER);
      wordsAndOffset();
      ownField(constants, OBJECTS);
      call(Packing.class, "packReferences", "(" + OBJECTS + "[II" + OBJECTS + ")V");
    } else {
      code.visitVarInsn(ALOAD, MEMBER);
      wordsAndOffset();
      call(Packing.class, "packArray", "(Ljava/lang/Object;[II)V");
    }
    code.visitVarInsn(ALOAD, MEMBER);
    code.visitInsn(ARRAYLENGTH);
    code.visitLdcInsn(column.wordsEach());
    code.visitInsn(IMUL);
    code.visitVarInsn(ILOAD, AT);
    code.visitInsn(IADD);
    code.visitVarInsn(ISTORE, AT);
  }

  private void loadField(Field field, String constants) {
    Class<?> type = field.getType();
    code.visitVarInsn(ALOAD, MEMBER);
    if (!type.isPrimitive()) {
      ownField(constants, OBJECTS);
    }
    wordsAndOffset();
    if (type == long.class || type == double.class) {
      call(Words.class, "getLong", "([II)J");
    } else {
      code.visitInsn(IALOAD);
    }
    if (type == float.class) {
      call(Float.class, "intBitsToFloat", "(I)F");
    } else if (type == double.class) {
      call(Double.class, "longBitsToDouble", "(J)D");
    } else if (!type.isPrimitive()) {
      code.visitInsn(AALOAD);
      code.visitTypeInsn(CHECKCAST, Type.getInternalName(type));
    }
    memberField(PUTFIELD, field);
  }

  private void storeField(Field field, String constants) {
    Class<?> type = field.getType();
    wordsAndOffset();
    code.visitVarInsn(ALOAD, MEMBER);
    memberField(GETFIELD, field);
    if (type == float.class) {
      call(Float.class, "floatToIntBits", "(F)I");
    } else if (type == double.class) {
      call(Double.class, "doubleToLongBits", "(D)J");
    } else if (type.isEnum()) {
      call(Packing.class, "code", "(Ljava/lang/Enum;)I");
    } else if (!type.isPrimitive()) {
      ownField(constants, OBJECTS);
      call(Packing.class, "code", "(Ljava/lang/Object;" + OBJECTS + ")I");
    }
    if (type == long.class || type == double.class) {
      call(Words.class, "putLong", "([IIJ)V");
    } else {
      code.visitInsn(IASTORE);
    }
  }

  private void wordsAndOffset() {
    code.visitVarInsn(ALOAD, WORDS);
    code.visitVarInsn(ILOAD, AT);
  }

  private void ownField(String field, String descriptor) {
    code.visitVarInsn(ALOAD, 0);
    code.visitFieldInsn(GETFIELD, name, field, descriptor);
  }

  private void memberField(int opcode, Field field) {
    String owner = Type.getInternalName(field.getDeclaringClass());
    code.visitFieldInsn(opcode, owner, field.getName(), Type.getDescriptor(field.getType()));
  }

  private void call(Class<?> owner, String method, String descriptor) {
    code.visitMethodInsn(INVOKESTATIC, Type.getInternalName(owner), method, descriptor, false);
  }
}

package dev.manyplay.internal.compiler.opencl;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Statement.Assign;
import java.util.List;

/** Spells types, operands and operations in OpenCL C, with Java's meaning. */
final class CSyntax {
  private CSyntax() {}

  static String type(Kind kind) {
    return switch (kind) {
      case BOOLEAN, BYTE -> "char";
      case SHORT -> "short";
      case CHAR -> "ushort";
      case INT -> "int";
      case LONG -> "long";
      case FLOAT -> "float";
      case DOUBLE -> "double";
    };
  }

  static String table(Kind kind) {
    return kind.type().getName() + "_tables";
  }

  static String operand(Operand operand) {
    if (operand instanceof Variable variable) {
      return "v" + variable.id();
    }
    Constant constant = (Constant) operand;
    long bits = constant.bits();
    String text =
        switch (constant.kind()) {
          case LONG -> bits == Long.MIN_VALUE ? "LONG_MIN" : bits + "L";
          case FLOAT ->
              Float.isFinite(constant.asFloat())
                  ? Float.toHexString(constant.asFloat()) + "f"
                  : "as_float(0x" + Integer.toHexString((int) bits) + "U)";
          case DOUBLE ->
              Double.isFinite(constant.asDouble())
                  ? Double.toHexString(constant.asDouble())
                  : "as_double(0x" + Long.toHexString(bits) + "UL)";
          default -> bits == Integer.MIN_VALUE ? "INT_MIN" : Long.toString(bits);
        };
    return text.startsWith("-") ? "(" + text + ")" : text;
  }

  static String expression(Assign assign, boolean roundsDivision) {
    List<Operand> operands = assign.operands();
    Kind kind = operands.get(0).kind();
    String result = type(assign.target().kind());
    String a = operand(operands.get(0));
    String b = operands.size() > 1 ? operand(operands.get(1)) : "";
    String c = operands.size() > 2 ? operand(operands.get(2)) : "";
    String unsigned = "(u" + type(kind) + ") ";
    String distance = "(" + b + " & " + (kind.bytes() * 8 - 1) + ")";
    boolean routine = kind == Kind.FLOAT && !roundsDivision;
    return switch (assign.op()) {
      case MOVE -> a;
      case ADD -> wrapping(kind, a, " + ", b);
      case SUB -> wrapping(kind, a, " - ", b);
      case MUL -> wrapping(kind, a, " * ", b);
      case DIV -> routine ? call("exact_divide", a, b) : a + " / " + b;
      case REM -> kind.isFloating() ? call("fmod", a, b) : a + " % " + b;
      case UNSIGNED_DIV -> wrapping(kind, a, " / ", b);
      case UNSIGNED_REM -> wrapping(kind, a, " % ", b);
      case NEG -> kind.isFloating() ? "-" + a : wrapping(kind, "0", " - ", a);
      case AND -> a + " & " + b;
      case OR -> a + " | " + b;
      case XOR -> a + " ^ " + b;
      case SHL -> "(" + result + ") (" + unsigned + a + " << " + distance + ")";
      case SHR -> a + " >> " + distance;
      case USHR -> "(" + result + ") (" + unsigned + a + " >> " + distance + ")";
      case EQ -> a + " == " + b;
      case NE -> a + " != " + b;
      case LT -> a + " < " + b;
      case LE -> a + " <= " + b;
      case UNSIGNED_LT -> unsigned + a + " < " + unsigned + b;
      case SELECT -> a + " ? " + b + " : " + c;
      case CONVERT ->
          kind.isFloating() && !assign.target().kind().isFloating()
              ? a + " != " + a + " ? 0 : " + call("convert_" + result + "_sat", a)
              : "(" + result + ") " + a;
      case REINTERPRET -> call("as_" + result, a);
      case BIT_COUNT -> "(int) " + call("popcount", unsigned + a);
      case LEADING_ZEROS -> "(int) " + call("clz", unsigned + a);
      case MUL_HIGH -> call("mul_hi", "(long) " + a, "(long) " + b);
      case MIN -> a + " < " + b + " ? " + a + " : " + b;
      case MAX -> a + " > " + b + " ? " + a + " : " + b;
      case ABS -> call("fabs", a);
      case SQRT -> call(routine ? "exact_sqrt" : "sqrt", a);
      case FLOOR -> call("floor", a);
      case CEIL -> call("ceil", a);
      case RINT -> call("rint", a);
      case FMA -> call("fma", a, b, c);
    };
  }

  /** Signed overflow is undefined in C, so integers compute in unsigned. */
  private static String wrapping(Kind kind, String a, String operator, String b) {
    if (kind.isFloating()) {
      return a + operator + b;
    }
    String type = type(kind);
    return "(" + type + ") ((u" + type + ") " + a + operator + "(u" + type + ") " + b + ")";
  }

  private static String call(String function, String... arguments) {
    return function + "(" + String.join(", ", arguments) + ")";
  }
}

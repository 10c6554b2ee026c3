package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.collections.Substitute;
import dev.manyplay.internal.compiler.lower.Region.Origin;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.state.Bounds;
import dev.manyplay.internal.state.JdkValues;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Turns the ids that a state's column of references holds into the codes of a packed state, and
 * back.
 */
final class ReferenceCodes {
  private static final Constant ZERO = Constant.of(0);

  private final String path;
  private final List<Reference> byCode;
  private final ConstantTable ids;
  private final ConstantTable codes;
  private final Set<Integer> known = new HashSet<>();
  private final int beforeFirst;

  /** For each region that is packed by value, the codes of those fields that are references. */
  final Map<Region, Map<Field, ReferenceCodes>> variants = new LinkedHashMap<>();

  /** The pools of arrays and collections, which have more members than codes. */
  final List<Region> recycled = new ArrayList<>();

  ReferenceCodes(NameSupply names, String path, List<Reference> byCode) {
    this.path = path;
    this.byCode = byCode;
    int[] idOf =
        byCode.stream().mapToInt(each -> (int) ((Constant) each.operand()).bits()).toArray();
    beforeFirst = Arrays.stream(idOf).skip(1).min().orElse(1) - 1;
    int[] codeOf = new int[Arrays.stream(idOf).max().orElse(0) - beforeFirst + 1];
    for (int code = idOf.length - 1; code > 0; code--) {
      codeOf[idOf[code] - beforeFirst] = code;
      known.add(idOf[code]);
    }
    ids = new ConstantTable(names.identifier("referents"), idOf);
    codes = new ConstantTable(names.identifier("codes"), codeOf);
  }

  /** Returns all that a code may stand for, ordered by id. */
  List<Region> regions() {
    return byCode.stream()
        .flatMap(each -> each.regions().stream())
        .distinct()
        .sorted(Comparator.comparingInt(region -> region.firstId))
        .toList();
  }

  /** Returns a reference in the form that has codes, and refuses one that has no such form. */
  Reference conform(Pass pass, Reference reference) {
    if (reference.refused()) {
      return reference;
    }
    CodeBuilder code = pass.code;
    Join join = new Join();
    List<Region> left = new ArrayList<>(reference.regions());
    for (Region region : reference.regions()) {
      Region values =
          variants.keySet().stream()
              .filter(each -> each.type == region.type)
              .findFirst()
              .orElse(region);
      // Components hold anything unless the reference is such a value, so they need the branch too.
      if (values != region || !variants.getOrDefault(region, Map.of()).isEmpty()) {
        CodeBuilder.Draft rest =
            code.branch(
                pass.access.isIn(reference.narrowed(left, reference.nullable()), List.of(region)));
        left.remove(region);
        Reference object = reference.narrowed(List.of(region), false);
        join.arrive(code, conformFields(pass, values, pass.values.byValue(object, region.type)));
        code.moveTo(rest);
      } else if (!recycled.contains(region)
          && !covers(region)
          && !pass.recycling.adopt(region, recycled)
          && !refuseStray(pass, region)) {
        return Reference.REFUSED;
      }
    }
    join.arrive(code, reference.narrowed(left, reference.nullable()));
    return (Reference) Objects.requireNonNullElse(join.closeOnValue(code), Reference.NULL);
  }

  private Reference conformFields(Pass pass, Region region, Reference value) {
    List<Value> fields = new ArrayList<>(value.fieldsIn(region));
    variants
        .getOrDefault(region, Map.of())
        .forEach(
            (field, inner) -> {
              int at = ValueObjects.fields(region.type).indexOf(field);
              fields.set(at, inner.conform(pass, (Reference) fields.get(at)));
            });
    return Reference.toValue(region, fields);
  }

  /** Returns whether a bound is all that the class lacks, so that lowering can go on with it. */
  private boolean refuseStray(Pass pass, Region stray) {
    String advice =
        stray.type.isArray()
                || Substitute.class.isAssignableFrom(stray.type)
                || Collection.class.isAssignableFrom(stray.type)
            ? adviceForContainer(stray)
            : stray.origin == Origin.VALUE
                ? "declare it with that class; a record must not hold its own kind, and its constructor may only check"
                : "make it in the constructor and change its fields, or take it from a static final table";
    advice = stray.origin == Origin.LOCAL ? pass.keeping(stray.type, advice) : advice;
    pass.refuse(
        "keeps a %s%s in %s, which has no room for one"
            .formatted(
                stray.origin == Origin.LOCAL ? "new " : "", RefusalAdvice.nameOf(stray), path),
        advice);
    return Bounds.wouldSolve(advice);
  }

  private static String adviceForContainer(Region stray) {
    if (stray.origin == Origin.CONSTANT || JdkValues.isList(stray.type)) {
      return "keep a copy, such as clone() or new ArrayList<>(list) makes";
    } else if (stray.type.isArray()) {
      return "size it by a literal or a constant, or start with an array of that length there; a record holds no array that changes";
    }
    return "declare alike, with the same @AtMost, all fields that the same collection or the same new may reach, or copy it; a record holds no collection that changes";
  }

  /** Returns whether every member of a region has a code. */
  private boolean covers(Region region) {
    return IntStream.range(region.firstId, region.firstId + region.size).allMatch(known::contains);
  }

  Operand decode(CodeBuilder code, Operand word) {
    return lookUp(code, ids, word);
  }

  Operand encode(CodeBuilder code, Operand id) {
    return lookUp(code, codes, code.op(Op.SUB, id, Constant.of(beforeFirst)));
  }

  /** Both tables begin with null, which also serves for whatever a faulted lane holds. */
  private static Operand lookUp(CodeBuilder code, ConstantTable table, Operand index) {
    Operand valid = code.op(Op.UNSIGNED_LT, index, Constant.of(table.length));
    return table.load(code, code.op(Op.SELECT, valid, index, ZERO));
  }
}

package dev.quern.front.spirv;

import dev.quern.ir.syntax.Metadata;
import dev.quern.ir.syntax.MetadataTable;
import dev.quern.spirv.Instruction;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * What {@code OpenCL.DebugInfo.100} says of kernels' parameters, as LLVM's debug metadata. It only
 * describes, so a type that cannot be followed is left out.
 */
final class DebugInfo {
    private static final int BASIC = 2;
    private static final int POINTER = 3;
    private static final int QUALIFIER = 4;
    private static final int ARRAY = 5;
    private static final int VECTOR = 6;
    private static final int TYPEDEF = 7;
    private static final int ENUM = 9;
    private static final int COMPOSITE = 10;
    private static final int MEMBER = 11;
    private static final int INHERITANCE = 12;
    private static final int FUNCTION = 20;
    private static final int LOCAL_VARIABLE = 26;

    private static final List<String> ENCODINGS =
            List.of("", "", "boolean", "float", "signed", "signed", "unsigned", "unsigned");
    private static final int UNION_TAG = 2;

    /** The position of an extended instruction's first operand. */
    private static final int FIRST = 5;

    private final ModuleTranslator module;
    private final MetadataTable table;
    private final Map<Integer, Instruction> byId = new HashMap<>();
    private final Map<Integer, Integer> scopeOfFunction = new HashMap<>();
    private final Map<Integer, Map<Integer, Instruction>> parametersInScope = new HashMap<>();
    private final Map<Integer, Metadata> types = new HashMap<>();
    private final IdentityHashMap<Metadata, Integer> pointerTargets = new IdentityHashMap<>();
    private int nesting;

    DebugInfo(ModuleTranslator module) {
        this.module = module;
        table = module.metadata;
        for (Instruction in : module.declared.extended) {
            if (!text(in.word(3)).equals("OpenCL.DebugInfo.100")) continue;
            byId.put(in.word(2), in);
            if (in.word(4) == FUNCTION) scopeOfFunction.put(operand(in, 9), in.word(2));
            if (in.word(4) != LOCAL_VARIABLE || operand(in, 7) == 0) continue;
            parametersInScope
                    .computeIfAbsent(operand(in, 5), _ -> new HashMap<>())
                    .put(operand(in, 7) - 1, in);
        }
    }

    private static int operand(Instruction in, int index) {
        return in.word(FIRST + index, 0);
    }

    private String text(int id) {
        return module.declared.strings().getOrDefault(id, "");
    }

    /** The variable of a function's parameter, with a name and a type; or else nothing. */
    Metadata parameter(Instruction function, int index, Metadata scope) {
        Instruction in =
                parametersInScope
                        .getOrDefault(scopeOfFunction.get(function.word(2)), Map.of())
                        .get(index);
        if (in == null) return MetadataTable.NOTHING;
        Metadata variable =
                node(
                        "name",
                        text(operand(in, 0)),
                        "arg",
                        index + 1,
                        "scope",
                        scope,
                        "type",
                        withTarget(type(operand(in, 1))));
        table.define(Integer.toString(table.nodes().size()), variable);
        return variable;
    }

    /** Whether a parameter is an unsigned integer, or a vector of them, or points to either. */
    boolean isUnsigned(Metadata parameter) {
        Metadata type = table.field(parameter, "type");
        while (table.field(type, "baseType") != MetadataTable.NOTHING)
            type = table.field(type, "baseType");
        return table.text(type, "encoding").equals("DW_ATE_unsigned");
    }

    private static Metadata node(Object... namesAndValues) {
        var fields = new HashMap<String, Metadata>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            Object value = namesAndValues[i + 1];
            fields.put(
                    namesAndValues[i].toString(),
                    value instanceof Metadata inner ? inner : new Metadata.Text(value.toString()));
        }
        return new Metadata.Fields(fields);
    }

    private long number(int id, Instruction user) {
        return module.declared.definitions().containsKey(id)
                ? module.constants.number(id, user)
                : 0;
    }

    private Metadata type(int id) {
        Instruction in = byId.get(id);
        // The entry that is made first ends any cycle in a damaged module.
        if (in != null
                && nesting < Types.MAX_DEPTH
                && types.putIfAbsent(id, MetadataTable.NOTHING) == null) {
            nesting++;
            types.put(id, translate(in));
            nesting--;
        }
        return types.getOrDefault(id, MetadataTable.NOTHING);
    }

    /** Only a parameter's own pointer is followed, since a struct may point to itself. */
    private Metadata withTarget(Metadata type) {
        Integer target = pointerTargets.get(type);
        return target == null ? type : node("tag", "DW_TAG_pointer_type", "baseType", type(target));
    }

    private Metadata translate(Instruction in) {
        return switch (in.word(4)) {
            case QUALIFIER -> type(operand(in, 0));
            case TYPEDEF, ENUM -> type(operand(in, 1));
            case BASIC -> {
                int encoding = Math.clamp(operand(in, 2), 0, ENCODINGS.size() - 1);
                yield node(
                        "size",
                        number(operand(in, 1), in),
                        "encoding",
                        "DW_ATE_" + ENCODINGS.get(encoding));
            }
            case POINTER -> {
                Metadata pointer = node("size", module.declared.pointerBits());
                pointerTargets.put(pointer, operand(in, 0));
                yield pointer;
            }
            case VECTOR -> repeated(in, List.of((long) operand(in, 1)), "DIFlagVector");
            case ARRAY -> {
                var counts = new ArrayList<Long>();
                for (int i = FIRST + 1; i < in.length(); i++) counts.add(number(in.word(i), in));
                // The translator follows the counts with as many lower bounds, which are no counts.
                yield repeated(in, counts.stream().takeWhile(count -> count > 0).toList(), "");
            }
            case MEMBER ->
                    node(
                            "name",
                            text(operand(in, 0)),
                            "baseType",
                            type(operand(in, 1)),
                            "offset",
                            number(operand(in, 6), in),
                            "size",
                            number(operand(in, 7), in));
            case COMPOSITE -> composite(in);
            default -> MetadataTable.NOTHING;
        };
    }

    private Metadata repeated(Instruction in, List<Long> counts, String flags) {
        Metadata element = type(operand(in, 0));
        long size = table.number(table.field(element, "size"));
        for (long count : counts) size *= count == 3 && in.word(4) == VECTOR ? 4 : count;
        var ranges =
                new Metadata.Tuple(counts.stream().map(count -> node("count", count)).toList());
        return node(
                "tag",
                "DW_TAG_array_type",
                "baseType",
                element,
                "size",
                size,
                "flags",
                flags,
                "elements",
                ranges);
    }

    /** A class with a base is left out, since its members are not all listed. */
    private Metadata composite(Instruction in) {
        var members = new ArrayList<Metadata>();
        for (int i = FIRST + 9; i < in.length(); i++) {
            Instruction member = byId.get(in.word(i));
            if (member != null && member.word(4) == INHERITANCE) return MetadataTable.NOTHING;
            members.add(type(in.word(i)));
        }
        String tag = operand(in, 1) == UNION_TAG ? "DW_TAG_union_type" : "DW_TAG_structure_type";
        return node(
                "tag",
                tag,
                "name",
                text(operand(in, 0)),
                "size",
                number(operand(in, 7), in),
                "elements",
                new Metadata.Tuple(members));
    }
}

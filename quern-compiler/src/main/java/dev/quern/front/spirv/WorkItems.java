package dev.quern.front.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Operand;
import dev.quern.spirv.Instruction;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** The built-in variables, each of which is one of OpenCL C's work-item functions. */
final class WorkItems {
    private WorkItems() {}

    static boolean isBuiltIn(Declarations declared, int id) {
        if (!declared.decorations.has(id, SpvDecorationBuiltIn)) return false;
        Instruction definition = declared.definitions().get(id);
        return definition != null && definition.opcode() == SpvOpVariable;
    }

    /** A private variable with a built-in one's value, for a function that takes its address. */
    static Operand copy(Code code, Instruction variable) {
        LlvmType type = code.types.pointee(variable.word(1), variable);
        Operand place = code.alloca("", type, type.alignment());
        code.access(
                "store",
                List.of(),
                Types.VOID,
                type.alignment(),
                read(code, variable.word(2), type),
                place);
        if (place.type().equals(code.types.of(variable.word(1), variable))) return place;
        throw code.unsupported(
                "the address of a built-in variable whose storage class is not Input");
    }

    static Operand read(Code code, int id, LlvmType type) {
        int builtIn = code.module.declared.decorations.operand(id, SpvDecorationBuiltIn, -1);
        if (!(type.scalar() instanceof LlvmType.Int))
            throw code.in.malformed("reads a built-in variable as " + type);
        String perDimension = perDimension(builtIn);
        if (perDimension == null)
            return code.resize(code.builtin(whole(code, builtIn)), type, false);
        var lanes = new ArrayList<Operand>();
        for (int i = 0; i < Types.lanes(type); i++)
            lanes.add(code.resize(code.builtin(perDimension, code.i32(i)), type, false));
        return code.compose(type, lanes);
    }

    private static @Nullable String perDimension(int builtIn) {
        return switch (builtIn) {
            case SpvBuiltInGlobalInvocationId -> "get_global_id";
            case SpvBuiltInLocalInvocationId -> "get_local_id";
            case SpvBuiltInWorkgroupId -> "get_group_id";
            case SpvBuiltInGlobalSize -> "get_global_size";
            case SpvBuiltInWorkgroupSize -> "get_local_size";
            case SpvBuiltInEnqueuedWorkgroupSize -> "get_enqueued_local_size";
            case SpvBuiltInNumWorkgroups -> "get_num_groups";
            case SpvBuiltInGlobalOffset -> "get_global_offset";
            default -> null;
        };
    }

    private static String whole(Code code, int builtIn) {
        return switch (builtIn) {
            case SpvBuiltInWorkDim -> "get_work_dim";
            case SpvBuiltInGlobalLinearId -> "get_global_linear_id";
            case SpvBuiltInLocalInvocationIndex -> "get_local_linear_id";
            case SpvBuiltInSubgroupSize -> "get_sub_group_size";
            case SpvBuiltInSubgroupMaxSize -> "get_max_sub_group_size";
            case SpvBuiltInNumSubgroups -> "get_num_sub_groups";
            case SpvBuiltInNumEnqueuedSubgroups -> "get_enqueued_num_sub_groups";
            case SpvBuiltInSubgroupId -> "get_sub_group_id";
            case SpvBuiltInSubgroupLocalInvocationId -> "get_sub_group_local_id";
            case SpvBuiltInSubgroupEqMask -> "get_sub_group_eq_mask";
            case SpvBuiltInSubgroupGeMask -> "get_sub_group_ge_mask";
            case SpvBuiltInSubgroupGtMask -> "get_sub_group_gt_mask";
            case SpvBuiltInSubgroupLeMask -> "get_sub_group_le_mask";
            case SpvBuiltInSubgroupLtMask -> "get_sub_group_lt_mask";
            default -> throw code.unsupported("built-in variable " + builtIn);
        };
    }
}

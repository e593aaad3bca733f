package dev.quern.analysis.image;

import dev.quern.abi.ScalarType;
import dev.quern.builtin.Mangler;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/**
 * A call of an image builtin or of one of Intel's media builtins.
 *
 * @param name the builtin's name in OpenCL C
 */
public record ImageCall(Inst inst, String name, Kind kind) {
    /** What a call does with its images. */
    public enum Kind {
        QUERY,
        /** A read, with or without a sampler. */
        READ,
        WRITE,
        SUB_GROUP_BLOCK,
        MEDIA_BLOCK,
        /** Device-side AVC motion estimation. Most of these calls take no image. */
        MOTION_ESTIMATION,
        VIDEO_ANALYTICS;

        /** Whether this belongs to an extension whose uses must be checked against each other. */
        public boolean isMedia() {
            return compareTo(MEDIA_BLOCK) >= 0;
        }

        /** What calls of {@code callee} do, or null if it is none of these builtins. */
        public static @Nullable Kind of(Function callee) {
            String name = Mangler.baseName(callee.name());
            if (!callee.isDeclaration()) return null;
            if (name.startsWith("intel_sub_group_avc_") || name.startsWith("__builtin_IB_vme_"))
                return MOTION_ESTIMATION;
            if (!takesImage(callee)) return null;
            if (name.startsWith("read_image")) return READ;
            if (name.startsWith("write_image")) return WRITE;
            if (name.startsWith("get_image_")) return QUERY;
            if (name.startsWith("intel_sub_group_block_")) return SUB_GROUP_BLOCK;
            if (name.startsWith("intel_sub_group_media_block_")) return MEDIA_BLOCK;
            return name.startsWith("intel_work_group_va_") ? VIDEO_ANALYTICS : null;
        }

        private static boolean takesImage(Function callee) {
            for (Type type : callee.parameterTypes()) {
                if (type instanceof Type.Image) return true;
            }
            return false;
        }
    }

    /**
     * Whether the builtin of this name is one of the {@code read_image} or {@code write_image}
     * family.
     */
    public static boolean readsOrWrites(String name) {
        return name.startsWith("read_image") || name.startsWith("write_image");
    }

    /** The instruction as an image call, or null if it is something else. */
    public static @Nullable ImageCall of(Inst inst) {
        Kind kind = inst.op() == Op.CALL ? Kind.of(inst.callee()) : null;
        if (kind == null) return null;
        return new ImageCall(inst, Mangler.baseName(inst.callee().name()), kind);
    }

    /** The positions of the image operands. */
    public List<Integer> imageOperands() {
        var positions = new ArrayList<Integer>();
        for (int i = 0; i < inst.operandCount(); i++) {
            if (inst.operand(i).type() instanceof Type.Image) positions.add(i);
        }
        return positions;
    }

    /** The position of the sampler operand, or -1. */
    public int samplerOperand() {
        for (int i = 0; i < inst.operandCount(); i++) {
            if (inst.operand(i).type().equals(Type.Handle.SAMPLER)) return i;
        }
        return -1;
    }

    /** The coordinate of a read or a write. */
    public Value coordinate() {
        return inst.operand(samplerOperand() < 0 ? 1 : 2);
    }

    /** Whether this read finds its mip level from gradients. */
    public boolean hasGradients() {
        return kind == Kind.READ && inst.operandCount() == 5;
    }

    /** For a read or a write, {@code FLOAT} (half too), {@code INT} or {@code UINT}; else null. */
    public @Nullable ScalarType sampledType() {
        if (kind != Kind.READ && kind != Kind.WRITE) return null;
        if (name.endsWith("ui")) return ScalarType.UINT;
        return name.endsWith("i") ? ScalarType.INT : ScalarType.FLOAT;
    }
}

package dev.quern.back.vulkan.write;

import static org.lwjgl.util.spvc.Spv.SpvCapabilityFloat16;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityFloat64;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityInt16;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityInt64;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityInt8;
import static org.lwjgl.util.spvc.Spv.SpvOpConstantComposite;

import dev.quern.back.spirv.SpirvModule;
import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Constant;
import dev.quern.ir.Location;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.options.VulkanFeature;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.Map;

/** The ids of the IR's types and constants. */
final class Types {
    private final Shader shader;
    private final SpirvModule out;
    private final Map<Type, Integer> ids = new HashMap<>();
    private @Nullable Location location;

    Types(Shader shader, SpirvModule out) {
        this.shader = shader;
        this.out = out;
    }

    /** Sets the location at which to report a type that the device lacks. */
    void setLocation(@Nullable Location location) {
        if (location != null) this.location = location;
    }

    /** The type that holds the values of this one. */
    Type holder(Type type) {
        return shader.isNative(type) ? type : type.withElement(Type.I32);
    }

    int of(Type type) {
        Integer known = ids.get(type);
        if (known != null) return known;
        int id = make(holder(type));
        ids.put(type, id);
        return id;
    }

    private int make(Type type) {
        if (type.isVoid()) return out.voidType();
        if (type.lanes() > Lanes.MAX) return out.arrayType(of(type.element()), type.lanes());
        if (type.isVector()) return out.vectorType(of(type.element()), type.lanes());
        if (type.bits() == 1) return out.boolType();
        boolean isFloat = type.isFloat();
        switch (type.bits()) {
            case 8 -> out.capability(SpvCapabilityInt8);
            case 16 -> out.capability(isFloat ? SpvCapabilityFloat16 : SpvCapabilityInt16);
            case 32 -> {}
            case 64 -> {
                if (isFloat && !shader.has(VulkanFeature.FLOAT64))
                    throw new TargetException(
                            location, "double needs the device feature shaderFloat64");
                if (!isFloat
                        && !shader.has(VulkanFeature.INT64)
                        && !shader.has(VulkanFeature.DEGRADED_FLOATS))
                    throw new IllegalStateException("a 64-bit integer was not emulated");
                out.capability(isFloat ? SpvCapabilityFloat64 : SpvCapabilityInt64);
            }
            default -> throw new TargetException(location, "Vulkan has no type " + type);
        }
        return isFloat ? out.floatType(type.bits()) : out.intType(type.bits());
    }

    /** Whether the module computes in a type. */
    boolean isUsed(Type type) {
        return shader.isNative(type) && ids.containsKey(type);
    }

    /**
     * Undefined bits are written as zeros, so that no driver treats them as undef and drops a
     * bounds clamp.
     */
    int constant(Constant constant) {
        Type type = constant.type();
        if (type.isVector()) {
            var lanes = new int[type.lanes()];
            for (int i = 0; i < lanes.length; i++) lanes[i] = constant(constant.lane(i));
            return out.constant(SpvOpConstantComposite, of(type), lanes);
        }
        long bits = Constant.bitsOf(constant, 0);
        return type.bits() == 1 ? out.bool(bits != 0) : out.scalar(of(type), type.bits(), bits);
    }
}

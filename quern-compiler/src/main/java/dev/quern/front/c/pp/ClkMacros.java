package dev.quern.front.c.pp;

import dev.quern.intel.builtin.AvcMacros;

import org.jspecify.annotations.Nullable;

/**
 * The {@code CLK_} constants: fence flags, sampler bits as SPIR encodes them, and image formats.
 */
final class ClkMacros {
    private ClkMacros() {}

    static @Nullable String body(String name) {
        return switch (name) {
            case "CLK_LOCAL_MEM_FENCE" -> "0x01";
            case "CLK_GLOBAL_MEM_FENCE" -> "0x02";
            case "CLK_IMAGE_MEM_FENCE" -> "0x04";
            case "CLK_NULL_RESERVE_ID" -> "((reserve_id_t)0)";
            case "CLK_NORMALIZED_COORDS_FALSE" -> "0x00";
            case "CLK_NORMALIZED_COORDS_TRUE" -> "0x01";
            case "CLK_ADDRESS_NONE" -> "0x00";
            case "CLK_ADDRESS_CLAMP_TO_EDGE" -> "0x02";
            case "CLK_ADDRESS_CLAMP" -> "0x04";
            case "CLK_ADDRESS_REPEAT" -> "0x06";
            case "CLK_ADDRESS_MIRRORED_REPEAT" -> "0x08";
            case "CLK_ADDRESS_MIRRORED_REPEAT_101_INTEL" -> "0x0A";
            case "CLK_FILTER_NEAREST" -> "0x10";
            case "CLK_FILTER_LINEAR" -> "0x20";
            case "CLK_R" -> "0x10B0";
            case "CLK_A" -> "0x10B1";
            case "CLK_RG" -> "0x10B2";
            case "CLK_RA" -> "0x10B3";
            case "CLK_RGB" -> "0x10B4";
            case "CLK_RGBA" -> "0x10B5";
            case "CLK_BGRA" -> "0x10B6";
            case "CLK_ARGB" -> "0x10B7";
            case "CLK_INTENSITY" -> "0x10B8";
            case "CLK_LUMINANCE" -> "0x10B9";
            case "CLK_Rx" -> "0x10BA";
            case "CLK_RGx" -> "0x10BB";
            case "CLK_RGBx" -> "0x10BC";
            case "CLK_DEPTH" -> "0x10BD";
            case "CLK_DEPTH_STENCIL" -> "0x10BE";
            case "CLK_sRGB" -> "0x10BF";
            case "CLK_sRGBx" -> "0x10C0";
            case "CLK_sRGBA" -> "0x10C1";
            case "CLK_sBGRA" -> "0x10C2";
            case "CLK_ABGR" -> "0x10C3";
            case "CLK_SNORM_INT8" -> "0x10D0";
            case "CLK_SNORM_INT16" -> "0x10D1";
            case "CLK_UNORM_INT8" -> "0x10D2";
            case "CLK_UNORM_INT16" -> "0x10D3";
            case "CLK_UNORM_SHORT_565" -> "0x10D4";
            case "CLK_UNORM_SHORT_555" -> "0x10D5";
            case "CLK_UNORM_INT_101010" -> "0x10D6";
            case "CLK_SIGNED_INT8" -> "0x10D7";
            case "CLK_SIGNED_INT16" -> "0x10D8";
            case "CLK_SIGNED_INT32" -> "0x10D9";
            case "CLK_UNSIGNED_INT8" -> "0x10DA";
            case "CLK_UNSIGNED_INT16" -> "0x10DB";
            case "CLK_UNSIGNED_INT32" -> "0x10DC";
            case "CLK_HALF_FLOAT" -> "0x10DD";
            case "CLK_FLOAT" -> "0x10DE";
            case "CLK_UNORM_INT24" -> "0x10DF";
            case "CLK_UNORM_INT_101010_2" -> "0x10E0";
            default -> name.startsWith(AvcMacros.PREFIX) ? AvcMacros.body(name) : null;
        };
    }
}

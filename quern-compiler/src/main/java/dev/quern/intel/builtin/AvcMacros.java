package dev.quern.intel.builtin;

import org.jspecify.annotations.Nullable;

/** The constants of {@code cl_intel_device_side_avc_motion_estimation}, by value. */
public final class AvcMacros {
    public static final String PREFIX = "CLK_AVC_";
    private static final String SUFFIX = "_INTEL";

    private AvcMacros() {}

    public static @Nullable String body(String name) {
        String rest = name.substring(PREFIX.length());
        if (!rest.endsWith(SUFFIX)) return null;
        return switch (rest.substring(0, rest.length() - SUFFIX.length())) {
            case "ME_MAJOR_16x16",
                    "ME_MINOR_8x8",
                    "ME_MAJOR_FORWARD",
                    "ME_PARTITION_MASK_ALL",
                    "ME_SLICE_TYPE_PRED",
                    "ME_SEARCH_WINDOW_EXHAUSTIVE",
                    "ME_SAD_ADJUST_MODE_NONE",
                    "ME_SUBPIXEL_MODE_INTEGER",
                    "ME_COST_PRECISION_QPEL",
                    "ME_BORDER_REACHED_LEFT",
                    "ME_INTRA_16x16",
                    "ME_SKIP_BLOCK_PARTITION_16x16",
                    "ME_BLOCK_BASED_SKIP_4x4",
                    "ME_INTRA_LUMA_PARTITION_MASK_ALL",
                    "ME_LUMA_PREDICTOR_MODE_VERTICAL",
                    "ME_CHROMA_PREDICTOR_MODE_DC",
                    "ME_INTERLACED_SCAN_TOP_FIELD",
                    "ME_INITIALIZE",
                    "IME_PAYLOAD_INITIALIZE",
                    "REF_PAYLOAD_INITIALIZE",
                    "SIC_PAYLOAD_INITIALIZE",
                    "IME_RESULT_INITIALIZE",
                    "REF_RESULT_INITIALIZE",
                    "SIC_RESULT_INITIALIZE",
                    "IME_RESULT_SINGLE_REFERENCE_STREAMOUT_INITIALIZE",
                    "IME_RESULT_SINGLE_REFERENCE_STREAMIN_INITIALIZE",
                    "IME_RESULT_DUAL_REFERENCE_STREAMOUT_INITIALIZE",
                    "IME_RESULT_DUAL_REFERENCE_STREAMIN_INITIALIZE" ->
                    "0x0";
            case "ME_MAJOR_16x8",
                    "ME_MINOR_8x4",
                    "ME_MAJOR_BACKWARD",
                    "ME_SLICE_TYPE_BPRED",
                    "ME_SEARCH_WINDOW_SMALL",
                    "ME_SUBPIXEL_MODE_HPEL",
                    "ME_COST_PRECISION_HPEL",
                    "ME_INTRA_8x8",
                    "ME_LUMA_PREDICTOR_MODE_HORIZONTAL",
                    "ME_CHROMA_PREDICTOR_MODE_HORIZONTAL",
                    "ME_FRAME_FORWARD",
                    "ME_INTERLACED_SCAN_BOTTOM_FIELD" ->
                    "0x1";
            case "ME_MAJOR_8x16",
                    "ME_MINOR_4x8",
                    "ME_MAJOR_BIDIRECTIONAL",
                    "ME_SLICE_TYPE_INTRA",
                    "ME_SEARCH_WINDOW_TINY",
                    "ME_SAD_ADJUST_MODE_HAAR",
                    "ME_COST_PRECISION_PEL",
                    "ME_BORDER_REACHED_RIGHT",
                    "ME_INTRA_4x4",
                    "ME_LUMA_PREDICTOR_MODE_DC",
                    "ME_CHROMA_PREDICTOR_MODE_VERTICAL",
                    "ME_FRAME_BACKWARD" ->
                    "0x2";
            case "ME_MAJOR_8x8",
                    "ME_MINOR_4x4",
                    "ME_SEARCH_WINDOW_EXTRA_TINY",
                    "ME_SUBPIXEL_MODE_QPEL",
                    "ME_COST_PRECISION_DPEL",
                    "ME_INTRA_LUMA_PARTITION_MASK_4x4",
                    "ME_LUMA_PREDICTOR_MODE_DIAGONAL_DOWN_LEFT",
                    "ME_CHROMA_PREDICTOR_MODE_PLANE",
                    "ME_FRAME_DUAL" ->
                    "0x3";
            case "ME_SEARCH_WINDOW_DIAMOND",
                    "ME_BORDER_REACHED_TOP",
                    "ME_INTRA_NEIGHBOR_UPPER_LEFT_MASK_ENABLE",
                    "ME_LUMA_PREDICTOR_MODE_DIAGONAL_DOWN_RIGHT",
                    "ME_LUMA_PREDICTOR_MODE_PLANE" ->
                    "0x4";
            case "ME_SEARCH_WINDOW_LARGE_DIAMOND",
                    "ME_INTRA_LUMA_PARTITION_MASK_8x8",
                    "ME_LUMA_PREDICTOR_MODE_VERTICAL_RIGHT" ->
                    "0x5";
            case "ME_SEARCH_WINDOW_RESERVED0",
                    "ME_INTRA_LUMA_PARTITION_MASK_16x16",
                    "ME_LUMA_PREDICTOR_MODE_HORIZONTAL_DOWN" ->
                    "0x6";
            case "ME_SEARCH_WINDOW_RESERVED1", "ME_LUMA_PREDICTOR_MODE_VERTICAL_LEFT" -> "0x7";
            case "ME_SEARCH_WINDOW_CUSTOM",
                    "ME_BORDER_REACHED_BOTTOM",
                    "ME_INTRA_NEIGHBOR_UPPER_RIGHT_MASK_ENABLE",
                    "ME_LUMA_PREDICTOR_MODE_HORIZONTAL_UP" ->
                    "0x8";
            case "ME_BIDIR_WEIGHT_QUARTER", "ME_INTRA_NEIGHBOR_UPPER_MASK_ENABLE" -> "0x10";
            case "ME_BIDIR_WEIGHT_THIRD" -> "0x15";
            case "ME_BIDIR_WEIGHT_HALF" -> "0x20";
            case "ME_BIDIR_WEIGHT_TWO_THIRD" -> "0x2B";
            case "ME_BIDIR_WEIGHT_THREE_QUARTER" -> "0x30";
            case "ME_PARTITION_MASK_4x4" -> "0x3F";
            case "ME_PARTITION_MASK_4x8" -> "0x5F";
            case "ME_INTRA_NEIGHBOR_LEFT_MASK_ENABLE" -> "0x60";
            case "ME_PARTITION_MASK_8x4" -> "0x6F";
            case "ME_PARTITION_MASK_8x8" -> "0x77";
            case "ME_PARTITION_MASK_8x16" -> "0x7B";
            case "ME_PARTITION_MASK_16x8" -> "0x7D";
            case "ME_PARTITION_MASK_16x16" -> "0x7E";
            case "ME_BLOCK_BASED_SKIP_8x8" -> "0x80";
            case "ME_SKIP_BLOCK_PARTITION_8x8" -> "0x4000";
            case "ME_SKIP_BLOCK_16x16_FORWARD_ENABLE", "ME_SKIP_BLOCK_8x8_0_FORWARD_ENABLE" ->
                    "0x1000000";
            case "ME_SKIP_BLOCK_16x16_BACKWARD_ENABLE", "ME_SKIP_BLOCK_8x8_0_BACKWARD_ENABLE" ->
                    "0x2000000";
            case "ME_SKIP_BLOCK_16x16_DUAL_ENABLE" -> "0x3000000";
            case "ME_SKIP_BLOCK_8x8_1_FORWARD_ENABLE" -> "0x4000000";
            case "ME_SKIP_BLOCK_8x8_1_BACKWARD_ENABLE" -> "0x8000000";
            case "ME_SKIP_BLOCK_8x8_2_FORWARD_ENABLE" -> "0x10000000";
            case "ME_SKIP_BLOCK_8x8_2_BACKWARD_ENABLE" -> "0x20000000";
            case "ME_SKIP_BLOCK_8x8_3_FORWARD_ENABLE" -> "0x40000000";
            case "ME_SKIP_BLOCK_8x8_FORWARD_ENABLE" -> "0x55000000";
            case "ME_SKIP_BLOCK_8x8_3_BACKWARD_ENABLE" -> "0x80000000";
            case "ME_SKIP_BLOCK_8x8_BACKWARD_ENABLE" -> "0xAA000000";
            case "ME_SKIP_BLOCK_8x8_DUAL_ENABLE" -> "0xFF000000";
            default -> null;
        };
    }
}

package dev.quern.intel.builtin;

import org.jspecify.annotations.Nullable;

/** The constants of {@code cl_intel_device_side_avc_motion_estimation}. */
public final class AvcMacros {
    public static final String PREFIX = "CLK_AVC_";
    private static final String SUFFIX = "_INTEL";

    /** The stem of a group of names, and then the ending and the value of each. */
    private static final String CONSTANTS =
            """
            ME_MAJOR_ 16x16=0x0 FORWARD=0x0 16x8=0x1 BACKWARD=0x1 8x16=0x2 BIDIRECTIONAL=0x2 8x8=0x3
            ME_MINOR_ 8x8=0x0 8x4=0x1 4x8=0x2 4x4=0x3
            ME_PARTITION_MASK_ ALL=0x0 4x4=0x3F 4x8=0x5F 8x4=0x6F 8x8=0x77 8x16=0x7B 16x8=0x7D
                16x16=0x7E
            ME_SLICE_TYPE_ PRED=0x0 BPRED=0x1 INTRA=0x2
            ME_SEARCH_WINDOW_ EXHAUSTIVE=0x0 SMALL=0x1 TINY=0x2 EXTRA_TINY=0x3 DIAMOND=0x4
                LARGE_DIAMOND=0x5 RESERVED0=0x6 RESERVED1=0x7 CUSTOM=0x8
            ME_SAD_ADJUST_MODE_ NONE=0x0 HAAR=0x2
            ME_SUBPIXEL_MODE_ INTEGER=0x0 HPEL=0x1 QPEL=0x3
            ME_COST_PRECISION_ QPEL=0x0 HPEL=0x1 PEL=0x2 DPEL=0x3
            ME_BIDIR_WEIGHT_ QUARTER=0x10 THIRD=0x15 HALF=0x20 TWO_THIRD=0x2B THREE_QUARTER=0x30
            ME_BORDER_REACHED_ LEFT=0x0 RIGHT=0x2 TOP=0x4 BOTTOM=0x8
            ME_SKIP_BLOCK_PARTITION_ 16x16=0x0 8x8=0x4000
            ME_SKIP_BLOCK_16x16_ FORWARD_ENABLE=0x1000000 BACKWARD_ENABLE=0x2000000
                DUAL_ENABLE=0x3000000
            ME_SKIP_BLOCK_8x8_ 0_FORWARD_ENABLE=0x1000000 0_BACKWARD_ENABLE=0x2000000
                1_FORWARD_ENABLE=0x4000000 1_BACKWARD_ENABLE=0x8000000 2_FORWARD_ENABLE=0x10000000
                2_BACKWARD_ENABLE=0x20000000 3_FORWARD_ENABLE=0x40000000 FORWARD_ENABLE=0x55000000
                3_BACKWARD_ENABLE=0x80000000 BACKWARD_ENABLE=0xAA000000 DUAL_ENABLE=0xFF000000
            ME_BLOCK_BASED_SKIP_ 4x4=0x0 8x8=0x80
            ME_INTRA_ 16x16=0x0 8x8=0x1 4x4=0x2
            ME_INTRA_LUMA_PARTITION_MASK_ ALL=0x0 4x4=0x3 8x8=0x5 16x16=0x6
            ME_INTRA_NEIGHBOR_ UPPER_LEFT_MASK_ENABLE=0x4 UPPER_RIGHT_MASK_ENABLE=0x8
                UPPER_MASK_ENABLE=0x10 LEFT_MASK_ENABLE=0x60
            ME_LUMA_PREDICTOR_MODE_ VERTICAL=0x0 HORIZONTAL=0x1 DC=0x2 DIAGONAL_DOWN_LEFT=0x3
                DIAGONAL_DOWN_RIGHT=0x4 PLANE=0x4 VERTICAL_RIGHT=0x5 HORIZONTAL_DOWN=0x6
                VERTICAL_LEFT=0x7 HORIZONTAL_UP=0x8
            ME_CHROMA_PREDICTOR_MODE_ DC=0x0 HORIZONTAL=0x1 VERTICAL=0x2 PLANE=0x3
            ME_FRAME_ FORWARD=0x1 BACKWARD=0x2 DUAL=0x3
            ME_INTERLACED_SCAN_ TOP_FIELD=0x0 BOTTOM_FIELD=0x1
            ME_ INITIALIZE=0x0
            IME_ PAYLOAD_INITIALIZE=0x0 RESULT_INITIALIZE=0x0
            REF_ PAYLOAD_INITIALIZE=0x0 RESULT_INITIALIZE=0x0
            SIC_ PAYLOAD_INITIALIZE=0x0 RESULT_INITIALIZE=0x0
            IME_RESULT_SINGLE_REFERENCE_ STREAMOUT_INITIALIZE=0x0 STREAMIN_INITIALIZE=0x0
            IME_RESULT_DUAL_REFERENCE_ STREAMOUT_INITIALIZE=0x0 STREAMIN_INITIALIZE=0x0
            """;

    private AvcMacros() {}

    public static @Nullable String body(String name) {
        String stem = "";
        for (String word : CONSTANTS.split("\\s+", -1)) {
            String[] entry = word.split("=", -1);
            if (entry.length == 1) stem = word;
            else if (name.equals(PREFIX + stem + entry[0] + SUFFIX)) return entry[1];
        }
        return null;
    }
}

package dev.quern.intel.builtin;

import dev.quern.abi.Access;
import dev.quern.abi.ImageShape;
import dev.quern.builtin.Family;
import dev.quern.builtin.Row;
import dev.quern.builtin.Slot;
import dev.quern.builtin.TypeSet;
import dev.quern.builtin.family.ImageFamily;
import dev.quern.builtin.family.Widths;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ImageType;
import dev.quern.builtin.type.OpaqueType;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The functions of {@code cl_intel_device_side_avc_motion_estimation}. They have no bodies: they
 * are declared so that kernels which call them can be checked and inspected.
 */
public final class AvcFamily implements Family {
    private static final String PREFIX = "intel_sub_group_avc_";

    /**
     * A line is the units that have a function, its name, its result and its parameters. {@code P}
     * and {@code R} are the unit's payload and result, {@code in1} and {@code out1} the streams for
     * one reference, and {@code in2} and {@code out2} those for two.
     */
    private static final String SIGNATURES =
            """
            mce get_default_inter_base_multi_reference_penalty uchar uchar uchar
            mce get_default_inter_shape_penalty ulong uchar uchar
            mce get_default_inter_direction_penalty uchar uchar uchar
            mce get_default_intra_luma_shape_penalty uint uchar uchar
            mce get_default_inter_motion_vector_cost_table uint2 uchar uchar
            mce get_default_intra_luma_mode_penalty uchar uchar uchar
            mce get_default_high_penalty_cost_table uint2
            mce get_default_medium_penalty_cost_table uint2
            mce get_default_low_penalty_cost_table uint2
            mce get_default_non_dc_luma_intra_penalty uint
            mce get_default_intra_chroma_mode_base_penalty uchar
            mce,ime,ref,sic set_inter_base_multi_reference_penalty P uchar P
            mce,ime,ref,sic set_inter_shape_penalty P ulong P
            mce,ime,ref,sic set_inter_direction_penalty P uchar P
            mce,ime,ref,sic set_motion_vector_cost_function P ulong uint2 uchar P
            mce,ime,ref,sic set_ac_only_haar P P
            mce,ime,ref,sic set_source_interlaced_field_polarity P uchar P
            mce,ime,ref,sic set_single_reference_interlaced_field_polarity P uchar P
            mce,ime,ref,sic set_dual_reference_interlaced_field_polarities P uchar uchar P
            mce,ime,ref,sic get_inter_distortions ushort R
            mce,ime,ref get_motion_vectors ulong R
            mce,ime,ref get_best_inter_distortion ushort R
            mce,ime,ref get_inter_major_shape uchar R
            mce,ime,ref get_inter_minor_shapes uchar R
            mce,ime,ref get_inter_directions uchar R
            mce,ime,ref get_inter_motion_vector_count uchar R
            mce,ime,ref get_inter_reference_ids uint R
            mce,ime,ref get_inter_reference_interlaced_field_polarities uchar uint uint R
            ime,ref,sic convert_to_mce_payload mce_payload P
            ime,ref,sic convert_to_mce_result mce_result R
            mce convert_to_ime_payload ime_payload P
            mce convert_to_ref_payload ref_payload P
            mce convert_to_sic_payload sic_payload P
            mce convert_to_ime_result ime_result R
            mce convert_to_ref_result ref_result R
            mce convert_to_sic_result sic_result R
            ime,ref,sic evaluate_with_single_reference R image image sampler P
            ime,ref,sic evaluate_with_dual_reference R image image image sampler P
            ref,sic evaluate_with_multi_reference R image uint sampler P
            ref,sic evaluate_with_multi_reference R image uint uchar sampler P
            ime initialize P ushort2 uchar uchar
            ime set_single_reference P short2 uchar P
            ime set_dual_reference P short2 short2 uchar P
            ime set_max_motion_vector_count P uchar P
            ime set_unidirectional_mix_disable P P
            ime set_early_search_termination_threshold P uchar P
            ime set_weighted_sad P uint P
            ime ref_window_size ushort2 uchar char
            ime adjust_ref_offset short2 short2 ushort2 ushort2 ushort2
            ime evaluate_with_single_reference_streamout out1 image image sampler P
            ime evaluate_with_dual_reference_streamout out2 image image image sampler P
            ime evaluate_with_single_reference_streamin R image image sampler P in1
            ime evaluate_with_dual_reference_streamin R image image image sampler P in2
            ime evaluate_with_single_reference_streaminout out1 image image sampler P in1
            ime evaluate_with_dual_reference_streaminout out2 image image image sampler P in2
            ime get_single_reference_streamin in1 out1
            ime get_dual_reference_streamin in2 out2
            ime strip_single_reference_streamout R out1
            ime strip_dual_reference_streamout R out2
            ime get_streamout_major_shape_motion_vectors uint out1 uchar
            ime get_streamout_major_shape_motion_vectors uint out2 uchar uchar
            ime get_streamout_major_shape_distortions ushort out1 uchar
            ime get_streamout_major_shape_distortions ushort out2 uchar uchar
            ime get_streamout_major_shape_reference_ids uchar out1 uchar
            ime get_streamout_major_shape_reference_ids uchar out2 uchar uchar
            ime get_border_reached uchar uchar R
            ime get_truncated_search_indication uchar R
            ime get_unidirectional_early_search_termination uchar R
            ime get_weighting_pattern_minimum_motion_vector uint R
            ime get_weighting_pattern_minimum_distortion ushort R
            fme initialize ref_payload ushort2 ulong uchar uchar uchar uchar uchar
            bme initialize ref_payload ushort2 ulong uchar uchar uchar uchar uchar uchar
            ref set_bidirectional_mix_disable P P
            ref set_bilinear_filter_enable P P
            sic initialize P ushort2
            sic configure_skc P uint uint ulong uchar uchar P
            sic configure_ipe P uchar uchar uchar uchar uchar uchar uchar P
            sic configure_ipe P uchar uchar uchar uchar uchar uchar ushort ushort ushort uchar P
            sic get_motion_vector_mask uint uint uchar
            sic set_intra_luma_shape_penalty P uint P
            sic set_intra_luma_mode_cost_function P uchar uint uint P
            sic set_intra_chroma_mode_cost_function P uchar P
            sic set_skc_bilinear_filter_enable P P
            sic set_skc_forward_transform_enable P ulong P
            sic set_block_based_raw_skip_sad P uchar P
            sic evaluate_ipe R image sampler P
            sic get_ipe_luma_shape uchar R
            sic get_best_ipe_luma_distortion ushort R
            sic get_best_ipe_chroma_distortion ushort R
            sic get_packed_ipe_luma_modes ulong R
            sic get_ipe_chroma_mode uchar R
            sic get_packed_skc_luma_count_threshold uint R
            sic get_packed_skc_luma_sum_threshold ulong R
            sic get_inter_raw_sads ushort R
            """;

    @Override
    public List<Row> rows(String name) {
        if (!name.startsWith(PREFIX)) return List.of();
        var rows = new ArrayList<Row>();
        for (String line : SIGNATURES.lines().toList()) {
            List<String> words = List.of(line.split(" "));
            for (String unit : words.getFirst().split(",", -1)) {
                if (name.equals(nameOf(unit, words))) rows.add(row(unit, words));
            }
        }
        return rows;
    }

    @Override
    public List<String> names() {
        var names = new ArrayList<String>();
        for (String line : SIGNATURES.lines().toList()) {
            List<String> words = List.of(line.split(" "));
            for (String unit : words.getFirst().split(",", -1)) names.add(nameOf(unit, words));
        }
        return names.stream().distinct().toList();
    }

    private static String nameOf(String unit, List<String> words) {
        return PREFIX + unit + "_" + words.get(1);
    }

    private static Row row(String unit, List<String> words) {
        var parameters = new Slot[words.size() - 3];
        for (int i = 0; i < parameters.length; i++) {
            parameters[i] = Slot.type(type(unit, words.get(3 + i)));
        }
        return Row.collective(TypeSet.ONCE)
                .takes(parameters)
                .gives(Slot.type(type(unit, words.get(2))))
                .needs(ImageFamily.IMAGES);
    }

    private static CType type(String unit, String word) {
        return switch (word) {
            case "P" -> opaque(unit + "_payload");
            case "R" -> opaque(unit + "_result");
            case "in1" -> opaque("ime_single_reference_streamin");
            case "in2" -> opaque("ime_dual_reference_streamin");
            case "out1" -> opaque("ime_result_single_reference_streamout");
            case "out2" -> opaque("ime_result_dual_reference_streamout");
            case "image" -> new ImageType(ImageShape.IMAGE2D, Access.READ_ONLY);
            case "sampler" -> OpaqueType.SAMPLER;
            default ->
                    word.contains("_") ? opaque(word) : Objects.requireNonNull(Widths.type(word));
        };
    }

    private static CType opaque(String stem) {
        return new OpaqueType(PREFIX + stem + "_t");
    }
}

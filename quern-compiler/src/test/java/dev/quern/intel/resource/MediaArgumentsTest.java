package dev.quern.intel.resource;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.intel.resource.MediaRole.Kind;
import dev.quern.intel.resource.MediaRole.Operation;
import dev.quern.source.BuildException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.List;

class MediaArgumentsTest {
    private static final String BLOCK =
            "*out += intel_sub_group_media_block_read_ui((int2) 0, 1, 16, a);";
    private static final String READ = "*out += read_imageui(a, s, (int2) 0).x;";
    private static final String SEARCH =
            "*out += intel_sub_group_avc_ime_get_motion_vectors("
                    + "intel_sub_group_avc_ime_evaluate_with_single_reference(a, b, s,"
                    + " intel_sub_group_avc_ime_initialize((ushort2) 0, 0, 0)));";

    @Test
    void aMediaBlockImageMayStillBeMeasured() {
        ImageUses uses = Analyses.of(kernel(BLOCK, "*out += get_image_width(a);")).uses();
        assertEquals(new MediaRole(Kind.MEDIA_BLOCK_IMAGE), uses.roleOf(0));
        assertNull(uses.roleOf(1));
        assertNull(uses.whyUnrunnable());
    }

    @Test
    void motionEstimationMarksItsImagesAndItsSampler() {
        ImageUses uses = Analyses.of(kernel(SEARCH, "")).uses();
        assertEquals(new MediaRole(Kind.MEDIA_IMAGE), uses.roleOf(0));
        assertEquals(new MediaRole(Kind.MEDIA_IMAGE), uses.roleOf(1));
        assertEquals(new MediaRole(Kind.MEDIA_SAMPLER), uses.roleOf(2));
    }

    @ParameterizedTest
    @CsvSource({
        "erode_2d_intel, ERODE",
        "max_filter_2d_intel, MIN_MAX_FILTER",
        "convolve_pixel_intel, CONVOLVE",
        "bool_sum_2d_intel, BOOL_SUM",
        "floodfill_intel, FLOOD_FILL"
    })
    void videoAnalyticsGoesByTheKernelsName(String name, Operation operation) {
        ImageUses uses =
                Analyses.of("kernel void " + name + "(image2d_t a, sampler_t s) {}").uses();
        assertEquals(new MediaRole(Kind.VIDEO_ANALYTICS_IMAGE, operation), uses.roleOf(0));
        assertEquals(new MediaRole(Kind.VIDEO_ANALYTICS_SAMPLER, operation), uses.roleOf(1));
    }

    @Test
    void theMotionKernelsFirstSamplerIsItsAccelerator() {
        ImageUses uses =
                Analyses.of("kernel void block_motion_estimate_intel(sampler_t s) {}").uses();
        assertEquals(new MediaRole(Kind.MEDIA_SAMPLER), uses.roleOf(0));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "erode_2d_intel(image2d_t a, sampler_t s, global uint *out) {" + READ + "}",
                "block_motion_estimate_intel(sampler_t s, image2d_t a, global uint *out) {"
                        + READ
                        + "}",
                "erode_2d_intel(global int *a, int b) {}",
                "centroid_2d_intel() {}"
            })
    void anOrdinaryKernelMayShareOneOfIntelsNames(String definition) {
        ImageUses uses = Analyses.of("kernel void " + definition).uses();
        assertEquals(List.of(), uses.problems());
        assertNull(uses.roleOf(0));
        assertNull(uses.whyUnrunnable());
    }

    @Test
    void aConflictShowsBothUses() {
        for (String source :
                List.of(kernel(BLOCK, READ), kernel(READ, SEARCH), kernel(SEARCH, BLOCK))) {
            assertRefused(
                    source,
                    "<source>:3:",
                    "inconsistent use of image 'a'",
                    "<source>:2:",
                    "uses it here");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "9, 1, rows of 36 bytes",
        "8, 9, may have 1 to 8",
        "1, 0, has 0 rows",
        "*out, 1, known at compile time"
    })
    void aMediaBlockHasOneOfAFewSizes(String width, String height, String reason) {
        assertRefused(kernel(BLOCK.replace("1, 16", width + ", " + height), ""), reason);
    }

    @Test
    void motionEstimationNeedsItsImagesInOrderAndSubGroupsOf16() {
        assertRefused(kernel(SEARCH.replace("(a, b,", "(b, a,"), ""), "declared after");
        assertRefused(
                "__attribute__((intel_reqd_sub_group_size(8))) " + kernel(SEARCH, ""),
                "sub-groups of 16");
    }

    private static String kernel(String line2, String line3) {
        String head = "kernel void k(image2d_t a, image2d_t b, sampler_t s, global uint *out) {";
        return String.join("\n", head, line2, line3, "}");
    }

    private static void assertRefused(String source, String... parts) {
        String message = assertThrows(BuildException.class, () -> Analyses.of(source)).getMessage();
        for (String part : parts) assertTrue(message.contains(part), message);
    }
}

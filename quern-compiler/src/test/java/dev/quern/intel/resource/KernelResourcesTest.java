package dev.quern.intel.resource;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.analysis.image.Origin;
import dev.quern.intel.resource.Binding.Mode;
import dev.quern.intel.resource.KernelResources.Snap;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;

class KernelResourcesTest {
    private static final String MIXED =
            """
            float4 get(image2d_t a, sampler_t s, float2 at) { return read_imagef(a, s, at); }
            kernel void k(write_only image2d_t w, global float4 *o, image3d_t v, sampler_t s,
                          image2d_t a, constant float2 *c, sampler_t u, image1d_t unused) {
                const sampler_t tiled = 0x27, border = 0x14, same = 0x14;
                *o = get(a, tiled, c[0]) + get(a, border, c[1]) + get(a, same, c[2]) + get(a, u, c[3]);
            }
            """;

    @Test
    void slotsGoByKindThenByDeclaration() {
        assertEquals(
                List.of(
                        "o UAV 0 at 3",
                        "c UAV 1 at 4",
                        "s SAMPLER 0",
                        "u SAMPLER 1",
                        "0x27 SAMPLER 2",
                        "0x14 SAMPLER 3",
                        "unused SRV 0 at 0",
                        "w UAV 2 at 5",
                        "a SRV 1 at 1",
                        "v SRV 2 at 2"),
                bindings(Mode.TABLE));
    }

    @Test
    void bindlessImagesCountAsUavsAndLeaveTheTable() {
        assertEquals(
                List.of(
                        "o UAV 0 at 0",
                        "c UAV 1 at 1",
                        "s BINDLESS_SAMPLER 0",
                        "u BINDLESS_SAMPLER 1",
                        "0x27 BINDLESS_SAMPLER 2",
                        "0x14 BINDLESS_SAMPLER 3",
                        "unused BINDLESS_UAV 2",
                        "w BINDLESS_UAV 3",
                        "a BINDLESS_UAV 4",
                        "v BINDLESS_UAV 5"),
                bindings(Mode.BINDLESS));
    }

    @Test
    void aSamplerArgumentSnapsAtRunTimeIfItIsUsed() {
        KernelResources resources = Analyses.of(MIXED);
        assertEquals(Snap.NO, resources.snapOf(new Origin.Argument(3)));
        assertEquals(Snap.AT_RUN_TIME, resources.snapOf(new Origin.Argument(6)));
    }

    @ParameterizedTest
    @CsvSource({"0x14, YES", "0x15, NO", "0x24, NO", "0x12, NO"})
    void aLiteralSnapsIfItIsUnnormalizedNearestAndHasABorder(int sampler, Snap expected) {
        assertEquals(expected, volume(sampler, "f").snapOf(new Origin.Literal(sampler)));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "0x12; (int4) n; true",
                "0x10; (float4)(f.xy, n, f.w); true",
                "0x12; convert_float4((int4) n); true",
                "0x12; (float4)(f.xy, f.x > 0 ? 3.0f : (float) n, 0); true",
                "0x12; (float4)(f.xy, f.x > 0 ? 3.5f : (float) n, 0); false",
                "0x12; (float4)(f.xy, floor(f.z), 0); false",
                "0x12; (float4)(n, n, f.z, n); false",
                "0x12; (float4) n, f, f; false",
                "0x14; (int4) n; false",
                "0x13; (float4) n; false",
                "0x22; (float4) n; false"
            })
    void aVolumeIsAnArrayIfOnlyWholeSlicesAreRead(int sampler, String place, boolean expected) {
        assertEquals(expected, volume(sampler, place).canBindAsArray(0));
    }

    private static KernelResources volume(int sampler, String place) {
        return Analyses.of(
                """
                kernel void k(image3d_t v, int n, float4 f, global float4 *out) {
                    const sampler_t s = %d;
                    *out = read_imagef(v, s, %s);
                }
                """
                        .formatted(sampler, place));
    }

    private static List<String> bindings(Mode mode) {
        KernelResources resources = Analyses.of(MIXED);
        return resources.bindings(mode).stream().map(b -> describe(resources, b)).toList();
    }

    private static String describe(KernelResources resources, Binding binding) {
        String name =
                binding.origin() instanceof Origin.Argument(int index)
                        ? resources.kernel().parameters().get(index).name()
                        : "0x%x".formatted(((Origin.Literal) binding.origin()).bits());
        String entry =
                binding.tableIndex().isEmpty() ? "" : " at " + binding.tableIndex().getAsInt();
        return name + " " + binding.kind() + " " + binding.slot() + entry;
    }
}

package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.abi.ImageField;
import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.back.vulkan.model.BoundsChecks.Access;
import dev.quern.back.vulkan.proof.LaunchFacts;
import dev.quern.back.vulkan.proof.Premises;
import dev.quern.ir.Location;
import dev.quern.vulkan.lower.Extra;
import dev.quern.vulkan.lower.KernelTraits;

import org.junit.jupiter.api.Test;

import java.util.List;

class ModuleFormatTest {
    @Test
    void everyKindOfValueReadsBack() {
        var at = new Location("k.cl", 300, 7);
        var read = new Access(at, false, 16, 4, new BoundsChecks.Argument(2));
        var code =
                new ModuleCode(
                        new byte[] {3, 2, 35, 7},
                        List.of(
                                new Extra.Variable(),
                                new Extra.Control(),
                                new Extra.ViewStart(1),
                                new Extra.Size(2),
                                new Extra.ImageSize(3, ImageField.HEIGHT)),
                        List.of(
                                new Access(
                                        null,
                                        true,
                                        1,
                                        1,
                                        new BoundsChecks.Variable("t", 1L << 33, true)),
                                new Access(at, true, 8, 2, BoundsChecks.Nothing.UNKNOWN),
                                new BoundsChecks.Runaway(read),
                                new BoundsChecks.Unreachable(at)),
                        List.of(read));
        var premises =
                new Premises(
                        List.of(
                                new Premises.Premise(
                                        LaunchFacts.Kind.WORD, 1, 4, LaunchFacts.UNKNOWN)));
        var traits = new KernelTraits(true, false, false, true, false, 2048);

        var reader =
                new ModuleFormat.Reader(
                        new ModuleFormat.Writer()
                                .code(code)
                                .premises(premises)
                                .traits(traits)
                                .toBytes());
        ModuleCode found = reader.code();
        assertArrayEquals(code.spirv(), found.spirv());
        assertEquals(code.extras(), found.extras());
        assertEquals(code.sites(), found.sites());
        assertEquals(code.notedReads(), found.notedReads());
        assertEquals(premises, reader.premises());
        assertEquals(traits, reader.traits());
    }
}

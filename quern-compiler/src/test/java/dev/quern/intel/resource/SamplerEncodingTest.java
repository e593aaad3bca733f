package dev.quern.intel.resource;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.quern.abi.Addressing;
import dev.quern.abi.Filter;
import dev.quern.abi.SamplerState;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SamplerEncodingTest {
    @ParameterizedTest
    @CsvSource({
        "false, CLAMP,               NEAREST, 0x14, 0x01, 0x40DB",
        "false, CLAMP_TO_EDGE,       LINEAR,  0x22, 0x12, 0x4A49",
        "true,  REPEAT,              LINEAR,  0x27, 0x1B, 0xCA00",
        "true,  MIRRORED_REPEAT,     NEAREST, 0x19, 0x0C, 0xC092",
        "true,  MIRRORED_REPEAT_101, NEAREST, 0x1B, 0x0D, 0xC16D"
    })
    void knownValues(
            boolean unit, Addressing mode, Filter filter, int spir, int legacy, int state) {
        var sampler = new SamplerState(unit, mode, filter);
        long[] bits = {spir, legacy, state};
        for (SamplerEncoding encoding : SamplerEncoding.values()) {
            assertEquals(bits[encoding.ordinal()], encoding.encode(sampler));
            assertEquals(sampler, encoding.decode(bits[encoding.ordinal()]));
        }
    }

    @ParameterizedTest
    @EnumSource
    void everySamplerComesBackButTheHardwareClampsForNone(SamplerEncoding encoding) {
        for (int bits = 0x10; bits < 0x30; bits++) {
            if (!SamplerState.isValid(bits)) continue;
            boolean clamps = encoding == SamplerEncoding.INLINE_STATE && (bits & 0x0E) == 0;
            assertEquals(
                    SamplerState.ofBits(clamps ? bits | 0x02 : bits),
                    encoding.decode(encoding.encode(SamplerState.ofBits(bits))));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "SPIR, 0x30",
        "SPIR, 0x1C",
        "SPIR, 0x100000010",
        "LEGACY, 0x06",
        "LEGACY, 0x20",
        "INLINE_STATE, 0x100000",
        "INLINE_STATE, 0x6000",
        "INLINE_STATE, 0x4124"
    })
    void otherNumbersAreRefused(SamplerEncoding encoding, long bits) {
        assertThrows(IllegalArgumentException.class, () -> encoding.decode(bits));
    }

    @Test
    void theInlineStateHoldsMoreThanOpenClCanSay() {
        InlineSamplerState state = InlineSamplerState.ofBits(0x32D0A);
        assertEquals(InlineSamplerState.Wrap.MIRROR, state.x());
        assertEquals(InlineSamplerState.Wrap.CLAMP, state.y());
        assertEquals(InlineSamplerState.Wrap.MIRROR_ONCE, state.z());
        assertEquals(InlineSamplerState.TexelFilter.ANISOTROPIC, state.magFilter());
        assertEquals(InlineSamplerState.Compare.GREATER, state.compare());
        assertEquals(0x32D0A, state.bits());
        assertThrows(IllegalArgumentException.class, state::toSampler);
    }
}

package dev.quern.spirv.reflect;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.source.BuildException;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

class ReflectionTest {
    private static byte[] module;

    @BeforeAll
    static void assemble(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("module.spv");
        try (InputStream text = ReflectionTest.class.getResourceAsStream("module.spvasm")) {
            Tool.of("spirv-as", "--target-env", "vulkan1.1", "-", "-o", file)
                    .input(text.readAllBytes())
                    .run()
                    .output();
        }
        module = Files.readAllBytes(file);
    }

    private static Entry find(Reflection reflection, ReflectionOp op) {
        return reflection.entriesFor("blend").stream()
                .filter(entry -> entry.op() == op)
                .findFirst()
                .orElseThrow();
    }

    @Test
    void looksUpEveryOperand() {
        Reflection reflection = Reflection.read(module);
        assertEquals("1.3", reflection.version());
        assertEquals(List.of("blend"), reflection.kernels());
        Entry buffer = find(reflection, ReflectionOp.ARGUMENT_STORAGE_BUFFER);
        assertEquals("float*", buffer.text(Field.TYPE_NAME));
        assertEquals(0x119B, buffer.number(Field.ADDRESS_QUALIFIER));
        assertEquals(List.of(4L, 8L), find(reflection, ReflectionOp.PRINTF_INFO).argumentSizes());
        assertEquals(4, find(reflection, ReflectionOp.BUFFER_IDENTITY).number(Field.SPEC_ID));
        Entry constants = find(reflection, ReflectionOp.CONSTANT_DATA_STORAGE_BUFFER);
        assertArrayEquals(new byte[] {0, -1, 16, 42}, reflection.data(constants));
    }

    @Test
    void writesTheDescriptorMap() {
        assertEquals(
                """
                pushconstant,name,region_offset,offset,0,size,12
                sampler,39,samplerExpr,"CLK_NORMALIZED_COORDS_TRUE|CLK_ADDRESS_REPEAT|CLK_FILTER_LINEAR",descriptorSet,0,binding,0
                kernel_decl,blend
                kernel,blend,arg,out,argOrdinal,0,descriptorSet,1,binding,0,offset,0,argKind,buffer
                kernel,blend,arg,größe,argOrdinal,1,offset,16,argKind,pod_pushconstant,argSize,4
                kernel,blend,arg,tile,argOrdinal,2,argKind,local,arrayElemSize,8,arrayNumElemSpecId,3
                kernel,blend,arg,picture,argOrdinal,3,descriptorSet,1,binding,1,offset,0,argKind,ro_image
                constant,descriptorSet,2,binding,0,kind,buffer,hexbytes,00ff102a
                spec_constant,workgroup_size_x,spec_id,0
                spec_constant,workgroup_size_y,spec_id,1
                spec_constant,workgroup_size_z,spec_id,2
                """,
                DescriptorMap.of(Reflection.read(module)));
    }

    @Test
    void readsEitherByteOrder() {
        var swapped = new byte[module.length];
        for (int i = 0; i < module.length; i++) swapped[i] = module[i ^ 3];
        assertEquals(Reflection.read(module), Reflection.read(swapped));
    }

    @Test
    void saysWhatIsWrong() {
        assertRefused(new byte[0], "not a SPIR-V module");
        assertRefused("kernel void k() {}".getBytes(UTF_8), "not a SPIR-V module");
        assertRefused(Arrays.copyOf(module, 22), "cut short");
        assertRefused(Arrays.copyOf(module, module.length - 4), "runs past the end");
        assertRefused(Arrays.copyOf(module, module.length + 4), "length of 0");
    }

    private static void assertRefused(byte[] bytes, String phrase) {
        String message =
                assertThrows(BuildException.class, () -> Reflection.read(bytes)).getMessage();
        assertTrue(message.contains(phrase), message);
    }

    @Test
    void damagedModulesGiveAResultOrADiagnostic() {
        var random = new Random(1);
        int refused = 0;
        for (int trial = 0; trial < 20_000; trial++) {
            byte[] damaged = module.clone();
            for (int i = random.nextInt(3); i >= 0; i--) {
                damaged[random.nextInt(damaged.length)] =
                        (byte) random.nextInt(random.nextBoolean() ? 64 : 256);
            }
            try {
                DescriptorMap.of(Reflection.read(damaged));
            } catch (BuildException _) {
                refused++;
            }
        }
        assertTrue(refused > 5_000 && refused < 19_000, refused + " were refused");
    }
}

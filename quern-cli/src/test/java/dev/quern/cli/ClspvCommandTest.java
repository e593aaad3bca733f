package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;

import dev.quern.options.BuildOptions;
import dev.quern.spirv.reflect.Reflection;
import dev.quern.testing.Clvk;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

class ClspvCommandTest {
    /** The target flags that clvk passes for a typical device, less the SPIR-V version. */
    @TempDir Path folder;

    private Path source;
    private Path module;

    @BeforeEach
    void writeSource() throws IOException {
        module = folder.resolve("out.spv");
        source =
                Files.writeString(
                        folder.resolve("my kernel.cl"),
                        """
                        #if VULKAN != 100
                        #error
                        #endif
                        kernel void scale(global float *data, float by, local float4 *tile, int n) {
                            tile[get_local_id(0)] = by;
                            barrier(CLK_LOCAL_MEM_FENCE);
                            data[get_global_id(0)] *= length(tile[n]);
                        }
                        """);
    }

    private Invocation clspv(String flags) {
        var words = new ArrayList<Object>(List.of("clspv", source, "-o", module));
        words.addAll(BuildOptions.split(flags));
        return quern(words.toArray());
    }

    private List<String> map(String flags) {
        clspv(flags).output();
        return quern("clspv-reflection", module).output().lines().toList();
    }

    private static void assertHas(List<String> map, String... lines) {
        for (String line : lines) assertTrue(map.contains(line), () -> line + " is not in " + map);
    }

    @Test
    void defaultsAreClspvs() throws IOException {
        assertHas(
                map(""),
                "kernel_decl,scale",
                "kernel,scale,arg,data,argOrdinal,0,descriptorSet,0,binding,0,offset,0,argKind,buffer",
                "kernel,scale,arg,by,argOrdinal,1,offset,0,argKind,pod_pushconstant,argSize,4",
                "kernel,scale,arg,n,argOrdinal,3,offset,4,argKind,pod_pushconstant,argSize,4",
                "kernel,scale,arg,tile,argOrdinal,2,argKind,local,arrayElemSize,16,arrayNumElemSpecId,3",
                "spec_constant,workgroup_size_z,spec_id,2");
        assertEquals("1.0", Reflection.read(Files.readAllBytes(module)).version());
        Path stripped = folder.resolve("stripped.spv");
        Tool.of("spirv-opt", "--strip-reflect", module, "-o", stripped).run().output();
        Tool.of("spirv-val", "--target-env", "vulkan1.0", stripped).run().output();
    }

    @Test
    void flagsMoveTheValues() {
        String n = "kernel,scale,arg,n,argOrdinal,3,";
        assertHas(
                map("-pod-ubo"),
                n + "descriptorSet,0,binding,1,offset,4,argKind,pod_ubo,argSize,4");
        assertHas(
                map("--pod-ubo -cluster-pod-kernel-args=0"),
                n + "descriptorSet,0,binding,2,offset,0,argKind,pod_ubo,argSize,4");
        for (String flags :
                List.of(Clvk.FLAGS + " -cl-single-precision-constant", "-cl-std CL2.0")) {
            assertHas(map(flags), "pushconstant,name,region_offset,offset,0,size,12");
        }
        assertFalse(
                map("-cl-std=CL2.0 -cl-uniform-work-group-size")
                        .toString()
                        .contains("region_offset"));
    }

    @Test
    void anInitialiserHasTheModulesWords() throws IOException {
        clspv("-O3").output();
        int words = (int) Files.size(module) / 4;
        Path flags = Files.writeString(folder.resolve("flags"), "--output-format=c\r\n-O=3\r\n");
        clspv("\"@" + flags + "\"").output();
        String text = Files.readString(module);
        assertTrue(text.startsWith("{119734787,\n65536,\n") && text.endsWith("}\n"), text);
        assertEquals(words, text.lines().count());
    }

    @Test
    void inspectReadsAModule() throws Exception {
        clspv("-cl-kernel-arg-info -spv-version=1.5").output();
        String text = quern("inspect", module).output();
        assertTrue(
                text.startsWith("SPIR-V 1.5") && text.contains("1 float by: pod push constant"),
                text);
        JsonObject kernel =
                JsonParser.object()
                        .from(quern("inspect", module, "--json").output())
                        .getArray("kernels")
                        .getObject(0);
        assertEquals(16, kernel.getArray("arguments").getObject(2).getInt("element_size"));
        quern("inspect", module, "--kernel", "scal")
                .assertFails(Exit.USAGE, "did you mean 'scale'");
        quern("clspv-reflection", source)
                .assertFails(Exit.FAULT, "my kernel.cl", "not a SPIR-V module");
    }

    @Test
    void failuresLeaveNoOutput() throws IOException {
        clspv("-pod-ub").assertFails(Exit.USAGE, "'-pod-ub'");
        clspv("--output-format=elf").assertFails(Exit.USAGE, "spv, c, bc");
        Files.writeString(source, "kernel void k(global double *p) { *p = 1; }");
        clspv("-fp64=0").assertFails(Exit.FAULT, "my kernel.cl:1:", "double");
        assertFalse(Files.exists(module));
    }
}

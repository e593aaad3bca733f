package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

class InspectCommandTest {
    private static final String SOURCE =
            """
            constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
            kernel void probe(global float4 *out, image2d_t in, local int *spare, float2 at) {
                local float4 shared[4];
                shared[get_local_id(0)] = read_imagef(in, border, at);
                barrier(CLK_LOCAL_MEM_FENCE);
                *out = shared[1];
            }
            kernel void idle() {}
            """;

    @TempDir Path folder;

    @Test
    void showsATableForEachKernel() throws IOException {
        assertEquals(
                """
                kernel probe
                  #  name       type                 resource  slot  table  notes
                  0  out        global float4*       UAV       0     1
                  1  in         read_only image2d_t  SRV       0     0      read_imagef
                  2  spare      local int*           -         -     254
                  3  at         float2               -         -     -      8 bytes
                  -  (literal)  sampler_t            sampler   0     -      \
                nearest,clamp; SPIR 0x14, legacy 0x01, inline 0x40DB; snap workaround
                  local memory 64 bytes, private memory 0 bytes, sub-group size 16

                kernel idle
                  local memory 0 bytes, private memory 0 bytes, sub-group size 16\
                """,
                quern("inspect", write(SOURCE)).output());
    }

    @Test
    void jsonGivesUsesAndBindlessSlots() throws Exception {
        Path file = write(SOURCE);
        String json = quern("inspect", file, "--kernel", "probe", "--bindless", "--json").output();
        JsonObject kernel = JsonParser.object().from(json).getArray("kernels").getObject(0);
        JsonObject image = kernel.getArray("arguments").getObject(1);
        assertEquals("bindless_uav", image.getString("resource"));
        assertEquals(1, image.getInt("slot"));
        assertFalse(image.has("binding_table_index"));
        JsonObject use = image.getArray("uses").getObject(0);
        assertEquals(file + ":4", use.getString("file") + ":" + use.getInt("line"));
        assertEquals(
                0x40DB, kernel.getArray("literal_samplers").getObject(0).getInt("inline_state"));
    }

    @Test
    void anUnknownKernelIsWrongUsage() throws IOException {
        quern("inspect", write(SOURCE), "--kernel", "prob").assertFails(Exit.USAGE, "probe");
    }

    @Test
    void videoAnalyticsIsClassifiedButCannotRun() throws IOException {
        Path file =
                write(
                        """
                        kernel void dilate_2d_intel(image2d_t in, sampler_t s, local uint *to) {
                            intel_work_group_va_dilate_64x4(to, (float2) 0, in, s);
                        }
                        """);
        assertTrue(quern("inspect", file).output().contains("video analytics sampler (dilate)"));
        for (String device : new String[] {"cpu", "debug"}) {
            quern("run", file, "in=zeros:4x4", "s=nearest", "to=local:8", "--device", device)
                    .assertFails(Exit.FAULT, "k.cl:2:", "no public definition");
        }
    }

    @Test
    void avcMotionEstimationCannotRunButItsNeighbourCan() throws IOException {
        Path file =
                write(
                        """
                        kernel void avc(global uchar *out) {
                            *out = intel_sub_group_avc_mce_get_default_inter_direction_penalty(0, 1);
                        }
                        kernel void plain(global uchar *out) { *out = 7; }
                        """);
        for (String device : new String[] {"cpu", "debug"}) {
            quern("run", file, "--kernel", "avc", "out=[0]", "--device", device)
                    .assertFails(Exit.FAULT, "k.cl:2:", "needs Intel's video hardware");
            Invocation plain =
                    quern(
                            "run",
                            file,
                            "--kernel=plain",
                            "out=[0]",
                            "--print=out",
                            "--device",
                            device);
            assertEquals("out = [7]", plain.output());
        }
    }

    private Path write(String source) throws IOException {
        return Files.writeString(folder.resolve("k.cl"), source);
    }
}

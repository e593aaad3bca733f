import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Range;

/** Draws the Mandelbrot set as text. Run it with: scripts/java examples/Mandelbrot.java */
public class Mandelbrot {
    private static final int WIDTH = 72;
    private static final int HEIGHT = 25;
    private static final String SHADES = " .:-=+*#@";

    private static final String SOURCE =
            """
            kernel void escape(global int *steps, float2 corner, float2 pixel, int limit)
            {
                int x = get_global_id(0), y = get_global_id(1);
                float2 c = corner + pixel * (float2)(x, y), z = 0.0f;
                int n = 0;
                for (; n < limit && dot(z, z) <= 4.0f; n++)
                    z = (float2)(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + c;
                steps[y * get_global_size(0) + x] = n;
            }
            """;

    public static void main(String[] args) {
        int limit = 32;
        float[] corner = {-2.25f, -1.125f};
        float[] pixel = {3f / 64, 3f / 32};
        int[] steps;
        try (Device device = Device.open()) {
            Kernel escape = device.build(SOURCE).kernel("escape");
            Buffer result = device.buffer(new int[WIDTH * HEIGHT]);
            escape.run(Range.of(WIDTH, HEIGHT), result, corner, pixel, limit);
            steps = result.toIntArray();
        }
        for (int y = 0; y < HEIGHT; y++) {
            var row = new StringBuilder();
            for (int x = 0; x < WIDTH; x++) {
                row.append(SHADES.charAt(steps[y * WIDTH + x] * (SHADES.length() - 1) / limit));
            }
            System.out.println(row.toString().stripTrailing());
        }
    }
}

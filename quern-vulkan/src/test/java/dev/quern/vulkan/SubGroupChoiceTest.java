package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.back.vulkan.model.SubGroupLayout;
import dev.quern.vulkan.driver.SubGroupSizes;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;

/** What is asked of drivers that the software ones cannot stand in for. */
class SubGroupChoiceTest {
    /** The operations are Vulkan's bits: 0x19 is basic, ballot and shuffle. */
    @ParameterizedTest
    @CsvSource(
            textBlock =
                    """
                    # operations, least, usual, most, required; size, lanes, request, largest group
                    0xff,   8,  32,  32,  0,   32,  32, 32, 1000
                    0xff,   8,  32,  32,  8,    8,   8,  8,  512
                    0xff,  32,  64,  64,  0,   32,  32, 32, 1000
                    0xff,  32,  64,  64, 16,   16,  32, 32, 1000
                    0xff,  64,  64,  64,  0,   32,  64,  0, 1000
                    0xff, 128, 128, 128,  8,    8, 128,  0, 1000
                    0x19,  16,  16,  16, 16,   16,  16,  0, 1000
                    0x19,   8,  16,  16, 32,   32,   0,  0, 1000
                    0x01,  32,  32,  32,  0,    8,   0,  0, 1000
                    0xff,   1,   1,   1,  0,    8,   0,  0, 1000
                    """)
    void theDriversLanesServeWhereTheyAreEnough(
            int operations,
            int least,
            int usual,
            int most,
            int required,
            int size,
            int lanes,
            int request,
            int largest) {
        var sizes = new SubGroupSizes(least, usual, most, least < most ? 64 : Integer.MAX_VALUE);
        SubGroups choice = SubGroups.of(operations, true, sizes, SubGroups.Way.DRIVER, 0);
        SubGroupLayout layout = choice.layout(required);
        assertEquals(
                List.of(size, lanes, request),
                List.of(layout.size(), layout.lanes(), choice.request(layout)));
        // A padded group must fit too.
        int whole = lanes == 0 ? largest : largest / lanes * lanes;
        assertEquals(whole, choice.maxGroupSize(layout, 1000));
    }
}

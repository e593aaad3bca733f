import com.aparapi.Kernel;
import com.aparapi.Range;
import com.aparapi.device.Device;
import com.aparapi.device.OpenCLDevice;

public class AparapiHost {
    public static void main(String[] args) {
        final int[] values = {1, 2, 3};
        Kernel kernel =
                new Kernel() {
                    @Override
                    public void run() {
                        values[getGlobalId()] *= 2;
                    }
                };
        Device device = OpenCLDevice.listDevices(Device.TYPE.CPU).get(0);
        kernel.execute(Range.create(device, 3));
        // Aparapi falls back on Java threads if OpenCL fails.
        if (kernel.isRunningCL()) System.out.println(java.util.Arrays.toString(values));
        kernel.dispose();
    }
}

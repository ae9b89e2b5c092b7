public class Gate {
    public static boolean admits(int age) {
        return age > 18;
    }

    public static int first(int[] ages) {
        return ages[0];
    }
}

/* Has the section of a program with device code, and never asks for a driver. */
__attribute__((section(".nvFatBinSegment"))) static volatile int wrapper;

int main(void)
{
    return wrapper;
}

// Moves particles under gravity. It has one variable in each state space, for debuggers.
struct Particle {
    float height;
    float speed;
    int bounces;
};

__device__ int last_bounces;
__constant__ float gravity = -9.81f;

__device__ __forceinline__ float advance(float value, float rate, float time)
{
    float change = rate * time;
    return value + change;
}

__device__ __noinline__ void bounce(Particle *particle)
{
    particle->height = -particle->height;
    particle->speed *= -0.5f;
    particle->bounces++;
}

extern "C" __global__ void step(Particle *particles, int count, float time)
{
    __shared__ float heights[64];
    int index = threadIdx.x;
    if (index >= count)
        return;

    Particle particle = particles[index];
    particle.speed = advance(particle.speed, gravity, time);
    particle.height = advance(particle.height, particle.speed, time);
    if (particle.height < 0)
        bounce(&particle);

    heights[index] = particle.height;
    particles[index] = particle;
    if (heights[index] < 1)
        last_bounces = particle.bounces;
}

#version 460

layout(local_size_x = 1) in;

layout(binding = 0) buffer Words {
    uint words[];
};

void main()
{
    words[words.length() - 1] = words.length();
}

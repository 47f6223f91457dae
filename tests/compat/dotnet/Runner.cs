// Runs the class in Programs/ that the argument names. With `signatures`, prints the SDK's public surface instead.
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;

if (args[0] != "signatures")
{
    await (Task)Type.GetType(args[0], throwOnError: true)!.GetMethod("Run")!.Invoke(null, null)!;
    return;
}

const BindingFlags Visible = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;
foreach (var type in typeof(Ringback.RingbackClient).Assembly.GetExportedTypes())
{
    Print($"{type} : {type.BaseType}");
    foreach (var member in type.GetMembers(Visible))
    {
        var generated = member.IsDefined(typeof(CompilerGeneratedAttribute));
        switch (member)
        {
            case PropertyInfo property:
                Print($"{type} property {property}{(property.SetMethod is { IsPublic: true } ? " settable" : "")}");
                break;
            case FieldInfo { IsLiteral: true } constant:
                Print($"{type} constant {constant.Name} = {constant.GetRawConstantValue()}");
                break;
            case MethodBase method when !generated && (!method.IsSpecialName || method.IsConstructor):
                var names = method.GetParameters().Select(parameter => parameter.Name + (parameter.IsOptional ? "?" : ""));
                Print($"{type} method {method} ({string.Join(", ", names)})");
                break;
        }
    }
}

// Leaves out namespaces other than the SDK's own, which only make the lines long.
static void Print(string line) => Console.WriteLine(Regex.Replace(line, @"System\.(\w+\.)*|`\d", ""));

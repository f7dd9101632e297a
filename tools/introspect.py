"""Print the API of the TensorFlow that this interpreter has, as JSON.

`generate_tables.py` runs this once for each release, so it keeps to Python 3.7.

Each object is named once, by its shortest public path, with the version 2 namespace
written `tf` and preferred to `tf.compat.v1`. Other paths are members that point to that name.
"""
import collections
import importlib
import inspect
import json
import re
import sys
import types
import warnings

# Private modules that programs import. Only their members that are also public are kept.
PRIVATE_MODULES = {
    "ops": "array_ops array_ops_stack check_ops clip_ops cond control_flow_ops embedding_ops functional_ops "
           "gen_array_ops gen_math_ops image_ops init_ops io_ops linalg_ops map_fn math_ops nn nn_impl nn_ops "
           "parallel_for.control_flow_ops parsing_ops random_ops script_ops sort_ops special_math_ops state_ops "
           "string_ops variable_scope variables while_loop",
    "framework": "constant_op dtypes ops tensor tensor_shape tensor_spec",
    "data.ops": "dataset_ops iterator_ops readers",
    "eager": "backprop context def_function",
    "util": "nest",
}
CONTRIB_MODULES = "data eager framework layers legacy_seq2seq losses metrics rnn seq2seq slim training"
PUBLIC_MODULE = re.compile(r"_api\.v[12]|\.api\._v[12]|^keras(?!\.src)|^tensorboard\.summary\._tf")
FIRST_CHOICE = ("tf.TensorSpec", "tf.keras.layers.Layer", "tf.keras.Model")


def public_members(owner):
    for name in sorted(dir(owner)):
        if not name.startswith("_"):
            try:
                yield name, getattr(owner, name)
            except Exception:  # A lazy loader whose package is absent, or a descriptor that needs an instance.
                continue


def is_public_module(value):
    """Whether this is one of the generated modules that make up the public API."""
    # The name is absent from the stubs that stand in for Keras 2 modules under Keras 3.
    return PUBLIC_MODULE.search(getattr(value, "__name__", "")) is not None


def signature_of(function, bound):
    """The parameters as text, such as `value,axis=,*,name=`. Empty if they cannot be read."""
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return ""
    if bound and parameters and parameters[0].kind != parameters[0].VAR_POSITIONAL:
        parameters = parameters[1:]
    parts = []
    for parameter in parameters:
        if parameter.kind == parameter.VAR_POSITIONAL:
            parts.append("*" + parameter.name)
        elif parameter.kind == parameter.VAR_KEYWORD:
            parts.append("**" + parameter.name)
        else:
            if parameter.kind == parameter.KEYWORD_ONLY and not any(part.startswith("*") for part in parts):
                parts.append("*")
            parts.append(parameter.name + ("" if parameter.default is parameter.empty else "="))
    return "(" + ",".join(parts) + ")"


class Survey:
    """Walks the namespaces and fills `table`: name -> {"": description, member: name of its target}."""

    def __init__(self, tf):
        self.tf = tf
        self.table = collections.defaultdict(dict)
        self.names = {}
        self.objects = {}

    def name(self, value, path):
        if id(value) not in self.names:
            self.names[id(value)] = path
            self.objects[path] = value
        return self.names[id(value)]

    def walk(self, root, path):
        """Breadth first, so that the shortest path names each object."""
        self.table[path][""] = "module"
        queue = collections.deque([(root, path, (root,))])
        while queue:
            module, path, parents = queue.popleft()
            for member, value in public_members(module):
                full = path + "." + member
                if isinstance(value, types.ModuleType):
                    skipped = member in ("compat", "v1", "v2") or value in parents
                    if is_public_module(value) and not skipped:
                        self.table[full][""] = "module"
                        self.table[path][member] = full
                        queue.append((value, full, parents + (value,)))
                elif isinstance(value, self.tf.DType):
                    self.table[path][member] = self.constant("tf." + value.name, "dtype")
                elif callable(value):
                    self.table[path][member] = self.name(value, full)
                else:
                    self.table[path][member] = self.constant(full, "value")

    def constant(self, name, kind):
        self.table[name][""] = kind
        return name

    def walk_private(self, dotted):
        try:
            module = importlib.import_module("tensorflow.python." + dotted)
        except ImportError:
            return
        path = "tf"
        for part in ["python"] + dotted.split("."):
            self.table[path][part] = path + "." + part
            path += "." + part
            self.table[path][""] = "module"
        for member, value in public_members(module):
            if isinstance(value, self.tf.DType):
                self.table[path][member] = "tf." + value.name
            elif id(value) in self.names:
                self.table[path][member] = self.names[id(value)]

    def walk_contrib(self):
        """Only version 1 has it, and only its common parts are kept."""
        root = "tf.compat.v1.contrib"
        self.table["tf.compat.v1"]["contrib"] = self.constant(root, "module")
        for name in CONTRIB_MODULES.split():
            path = self.table[root][name] = self.constant(root + "." + name, "module")
            for member, value in public_members(getattr(self.tf.contrib, name)):
                full = path + "." + member
                self.table[path][member] = self.name(value, full) if callable(value) else self.constant(full, "value")

    def list_dtypes(self):
        """`op.NAME` lists the dtypes that the operation's attribute `T` permits."""
        registry = importlib.import_module("tensorflow.python.framework.op_def_registry")
        find = getattr(registry, "get", None) or registry.get_registered_ops().get
        for name in dir(self.tf.raw_ops):
            for attribute in getattr(find(name), "attr", ()):
                if attribute.name == "T" and attribute.allowed_values.list.type:
                    dtypes = [self.tf.as_dtype(number).name for number in attribute.allowed_values.list.type]
                    self.table["op." + name][""] = " ".join(["operation", "?"] + sorted(dtypes))

    def describe_class(self, name, cls):
        parents = [base for base in cls.__mro__[1:] if id(base) in self.names]
        self.table[name][""] = " ".join(
            ["class", signature_of(cls.__init__, bound=True) or "?"] + [self.names[id(base)] for base in parents])
        for member in sorted(dir(cls)):
            definer = next((base for base in cls.__mro__ if member in vars(base)), None)
            inherited = any(definer in parent.__mro__ for parent in parents)
            if member.startswith("_") or definer is None or inherited:
                continue
            full = self.table[name][member] = name + "." + member
            raw = vars(definer)[member]
            if isinstance(raw, (staticmethod, classmethod)):
                self.table[full][""] = "function " + signature_of(getattr(cls, member), bound=False)
            elif isinstance(raw, property) or not callable(raw):
                self.table[full][""] = "property"
            else:
                self.table[full][""] = "method " + signature_of(raw, bound=True)

    def run(self):
        tf = self.tf
        version_2 = tf.compat.v2 if tf.__version__.startswith("1.") else tf
        for path in FIRST_CHOICE:
            value = version_2
            for part in path.split(".")[1:]:
                value = getattr(value, part)
            self.name(value, path)
        self.walk(version_2, "tf")
        self.walk(tf.compat.v1, "tf.compat.v1")
        for root in ("tf", "tf.compat.v1"):
            self.table[root]["compat"] = "tf.compat"
        self.walk(tf.compat, "tf.compat")
        self.table["tf.compat"].update(v1="tf.compat.v1", v2="tf")
        for package, modules in PRIVATE_MODULES.items():
            for module in modules.split():
                self.walk_private(package + "." + module)
        self.table["tf.compat.v1"]["python"] = "tf.python"
        if tf.__version__.startswith("1."):
            self.walk_contrib()
        self.list_dtypes()
        for name, value in self.objects.items():
            if inspect.isclass(value):
                self.describe_class(name, value)
            else:
                self.table[name][""] = "function " + signature_of(value, bound=False)
        for entry in self.table.values():
            entry[""] = entry[""].strip()
        return self.table


def main():
    warnings.simplefilter("ignore")
    output, sys.stdout = sys.stdout, sys.stderr
    tf = importlib.import_module("tensorflow")
    json.dump({"release": ".".join(tf.__version__.split(".")[:2]), "table": Survey(tf).run()}, output)


if __name__ == "__main__":
    main()

"""Print the API of the TensorFlow that this interpreter has, as JSON.

`generate_tables.py` runs this folder once for each release, so it keeps to Python 3.7.

Each object is named once, by its shortest public path, with the version 2 namespace
written `tf` and preferred to `tf.compat.v1`. Other paths are members that point to that name.
"""
import collections
import importlib
import inspect
import json
import os
import re
import sys
import types
import warnings

from callables import accepted_keywords, attributes_set_by, deprecation_of, signature_of

# The private modules that programs import most.
PRIVATE_MODULES = {
    "python.ops": "array_ops array_ops_stack check_ops clip_ops cond control_flow_ops control_flow_util embedding_ops "
                  "functional_ops gen_array_ops gen_math_ops gen_nn_ops gradients image_ops init_ops inplace_ops "
                  "io_ops linalg_ops lookup_ops map_fn math_ops nn nn_impl nn_ops parallel_for.control_flow_ops "
                  "parsing_ops random_ops resource_variable_ops rnn rnn_cell rnn_cell_impl script_ops sort_ops "
                  "special_math_ops state_ops string_ops tensor_array_ops variable_scope variables while_loop",
    "python.framework": "constant_op dtypes errors function graph_util ops random_seed tensor tensor_shape tensor_spec "
                        "tensor_util",
    "python.data.ops": "dataset_ops iterator_ops readers",
    "python.eager": "backprop context def_function",
    "python.client": "device_lib session timeline",
    "python.layers": "base convolutional core normalization",
    "python.platform": "flags gfile tf_logging",
    "python.training": "moving_averages optimizer",
    "python.util": "compat deprecation nest tf_inspect",
    "core": "framework.graph_pb2 framework.summary_pb2 protobuf.config_pb2 protobuf.rewriter_config_pb2 util.event_pb2",
    "examples": "tutorials",
}
# The parts of `tf.contrib` whose own objects are described. Of the rest, only those that are also elsewhere.
CONTRIB_MODULES = "data eager framework layers legacy_seq2seq lookup losses metrics rnn seq2seq slim training".split()
GENERATED = re.compile(r"_api\.v[12]|\.api\._v[12]")
PUBLIC_MODULE = re.compile(GENERATED.pattern + r"|^(tf_)?keras(?!\.src)|^tensorboard\.summary\._tf"
                           r"|^tensorflow\.(experimental|keras|summary)(\.\w+)*$")
FIRST_CHOICE = ("tf.TensorSpec", "tf.keras.layers.Layer", "tf.keras.Model", "tf.keras.metrics.Metric",
                "tf.keras.optimizers.Optimizer", "tf.keras.losses.Loss", "tf.keras.layers.InputSpec")
UNSURVEYED, ATTRIBUTE = "unsurveyed", "attribute"


def members_of(owner, private=False):
    for name in sorted(dir(owner)):
        if not name.startswith("__" if private else "_"):
            try:
                yield name, getattr(owner, name)
            except Exception:  # A lazy loader whose package is absent, or a descriptor that needs an instance.
                continue


def is_public_module(value):
    """Whether this is one of the generated modules that make up the public API."""
    file = str(getattr(value, "__file__", "")).replace(os.sep, ".")
    return PUBLIC_MODULE.search(value.__name__) is not None or GENERATED.search(file) is not None


def is_keras_2_stand_in(value):
    """Under Keras 3, such a module has no name, and refuses every member."""
    return not hasattr(value, "__name__")


def load(name):
    try:
        return importlib.import_module(name)
    except Exception:
        return None


def files_in(folders):
    """What can be imported from a package's folders, though it may be no attribute."""
    names = (name for folder in folders if os.path.isdir(folder) for name in os.listdir(folder))
    matches = (re.fullmatch(r"([a-zA-Z]\w*)(\.py|\.so)?", name) for name in names)
    return [match.group(1) for match in matches if match]


class Survey:
    """Walks the namespaces and fills `table`, in the form that tf_lint/api/surveys.py describes."""

    def __init__(self, tf):
        self.tf = tf
        self.table = collections.defaultdict(dict, {UNSURVEYED: {"": "value"}, ATTRIBUTE: {"": "property"}})
        self.names = {}
        self.objects = {}

    def name(self, value, path):
        if getattr(value, "__name__", None) == "LegacyOptimizerWarning":
            return self.constant(path, "stub")
        if id(value) not in self.names:
            self.names[id(value)] = path
            self.objects[path] = value
        return self.names[id(value)]

    def constant(self, name, kind):
        self.table[name][""] = kind
        return name

    def known(self, value):
        return "tf." + value.name if isinstance(value, self.tf.DType) else self.names.get(id(value))

    def walk(self, root, path):
        """Breadth first, so that the shortest path names each object."""
        self.constant(path, "module")
        queue = collections.deque([(root, path, (root,))])
        while queue:
            module, path, parents = queue.popleft()
            for member, value in members_of(module):
                full = path + "." + member
                if isinstance(value, types.ModuleType):
                    if is_keras_2_stand_in(value):
                        target = self.constant(full, "module")
                    elif is_public_module(value) and member not in ("compat", "v1", "v2") and value not in parents:
                        target = self.constant(full, "module")
                        queue.append((value, full, parents + (value,)))
                    else:
                        target = UNSURVEYED
                elif isinstance(value, self.tf.DType):
                    target = self.constant("tf." + value.name, "dtype")
                else:
                    target = self.name(value, full) if callable(value) else self.constant(full, "value")
                self.table[path][member] = target
            self.list_files(module, path)

    def list_files(self, module, path):
        folders = list(getattr(module, "__path__", None) or ())
        is_root = path == "tf" and module is self.tf and self.tf.__version__.startswith("2.")
        if is_root or path.startswith("tf.") and "keras" not in path:  # `tensorflow.lite` is a folder too.
            # 2.0 and 2.1 forward to a package of another name.
            roots = [*self.tf.__path__, *getattr(sys.modules.get("tensorflow_core"), "__path__", ())]
            folders += [os.path.join(folder, *path.split(".")[1:]) for folder in roots if "_api" not in folder]
        # The folder of `tf.keras` is that of Keras 3, whichever Keras it stands for.
        for name in files_in(folders) if path not in ("tf.keras", "tf.compat.v1.keras", "tf.compat") else ():
            self.table[path].setdefault(name, UNSURVEYED)

    def walk_private(self, dotted):
        path = "tf"
        for part in dotted.split("."):
            module = load("tensorflow" + path[2:] + "." + part)
            if module is None:
                return
            parent, path = path, path + "." + part
            self.table[parent][part] = path
            if path not in self.table:
                self.constant(path, "module")
                if "__getattr__" in vars(module):
                    self.table[path]["*"] = "open"
                for member, value in members_of(module, private=True):
                    self.table[path][member] = self.known(value) or UNSURVEYED
                self.list_files(module, path)

    def walk_loosely(self, module, path, depth, describe=False):
        """A package with no generated API. It is marked open, since only some of its members are kept."""
        self.constant(path, "module")
        self.table[path]["*"] = "open"
        for member, value in members_of(module):
            full = path + "." + member
            if isinstance(value, types.ModuleType):
                own = getattr(value, "__name__", "").rpartition(".")[0] == module.__name__ or "contrib" in path
                if own and depth:
                    self.table[path][member] = full
                    self.walk_loosely(value, full, depth - 1, member in CONTRIB_MODULES and path.endswith("contrib"))
            elif self.known(value):
                self.table[path][member] = self.known(value)
            elif describe:
                self.table[path][member] = self.name(value, full) if callable(value) else self.constant(full, "value")

    def walk_packages(self):
        """Keras as a package of its own, and what became of `tf.contrib.slim`."""
        legacy = "TF_USE_LEGACY_KERAS" in os.environ
        package = "tf_keras" if legacy else "keras"
        keras = load(package)
        if keras is not None and os.path.isdir(os.path.join(keras.__path__[0], "src")):
            self.walk(keras, package)
        elif keras is not None:
            self.walk_loosely(keras, package, depth=3)
        slim = load("tf_slim") if legacy else None
        if slim is not None:
            self.constant("tf_slim", "module")
            self.table["tf_slim"].update((member, UNSURVEYED) for member, _ in members_of(slim))
            self.list_files(slim, "tf_slim")

    def list_dtypes(self):
        """`op.NAME` lists the dtypes that the operation's attribute `T` permits."""
        registry = importlib.import_module("tensorflow.python.framework.op_def_registry")
        find = getattr(registry, "get", None) or registry.get_registered_ops().get
        for name in dir(self.tf.raw_ops):
            for attribute in getattr(find(name), "attr", ()):
                if attribute.name == "T" and attribute.allowed_values.list.type:
                    dtypes = [self.tf.as_dtype(number).name for number in attribute.allowed_values.list.type]
                    self.table["op." + name][""] = " ".join(["operation", "?"] + sorted(dtypes))

    def describe(self, name, kind, value, signature, *bases):
        self.table[name][""] = " ".join([kind, signature, *bases])
        if deprecation_of(value):
            self.table[name]["!"] = deprecation_of(value)

    def constructor_of(self, name, cls):
        layers = self.tf.keras.layers
        if issubclass(cls, inspect.Signature):  # It describes other parameters than its own.
            return "?"
        if type(cls).__call__ is not type.__call__ and type(cls).__module__.startswith("tensorflow"):
            return signature_of(cls.__init__, bound=True)[:-1] + ",*more,**metaclass)"  # As `tf.Variable` has.
        tried = re.search(r"\.(layers|optimizers)\.", name) and "keras" in cls.__module__
        samples = tried and [2, layers.Dense(1), layers.SimpleRNN(1), layers.SimpleRNNCell(1), abs, (2, 2), 0.5]
        return signature_of(cls.__init__, True, accepted_keywords(cls, samples) if samples else None)

    def describe_class(self, name, cls):
        parents = [base for base in cls.__mro__[1:] if id(base) in self.names]
        own = [base for base in cls.__mro__ if not any(base in parent.__mro__ for parent in parents)]
        signature = self.constructor_of(name, cls)
        self.describe(name, "class", cls, "?" if "?" in signature else signature,
                      *(self.names[id(base)] for base in parents))
        for base in reversed(own):
            if base is not object and {"__getattr__", "__getattribute__"} & set(vars(base)):
                self.table[name]["*"] = "open"
            for member in attributes_set_by(base) if "keras" in base.__module__ else ():
                if not member.startswith("_") and not hasattr(cls, member):
                    self.table[name][member] = ATTRIBUTE
        for member in sorted(dir(cls)):
            definer = next((base for base in cls.__mro__ if member in vars(base)), None)
            if member.startswith("_") or definer not in own:
                continue
            full = self.table[name][member] = name + "." + member
            raw = vars(definer)[member]
            if isinstance(raw, (staticmethod, classmethod)):
                function = getattr(cls, member)
                self.describe(full, "function", function, signature_of(function, bound=False))
            elif isinstance(raw, property) or not callable(raw) or inspect.isclass(raw):
                self.table[full][""] = "property"
            else:
                self.describe(full, "method", raw, signature_of(raw, bound=True))

    def run(self):
        tf = self.tf
        version_2 = tf.compat.v2 if tf.__version__.startswith("1.") else tf
        for path in FIRST_CHOICE:
            value = version_2
            for part in path.split(".")[1:]:
                value = getattr(value, part)
            self.name(value, path)
        self.walk(version_2.keras, "tf.keras")  # Before `tf.losses` and its kin can name its objects.
        self.walk(version_2, "tf")
        self.walk(tf.compat.v1, "tf.compat.v1")
        self.walk(tf.compat, "tf.compat")
        self.table["tf.compat"].update(v1="tf.compat.v1", v2="tf.compat.v2")
        self.table["tf.compat.v2"][""] = "module ? tf"  # It has a little more than `tf`.
        for member, value in members_of(tf.compat.v2):
            if member not in self.table["tf"]:
                self.table["tf.compat.v2"][member] = self.known(value) or UNSURVEYED
        self.list_files(tf, "tf")
        self.table["tf"].pop("contrib", None)  # 2.0 still has the folder, and cannot import it.
        for package, modules in PRIVATE_MODULES.items():
            for module in modules.split():
                self.walk_private(package + "." + module)
        for root in ("tf", "tf.compat.v1"):
            self.table[root]["compat"] = "tf.compat"
        if tf.__version__.startswith("1."):  # There the root is `tf.compat.v1`.
            self.table["tf.compat.v1"]["contrib"] = "tf.compat.v1.contrib"
            self.walk_loosely(tf.contrib, "tf.compat.v1.contrib", depth=1)
            for name in [*files_in(tf.__path__), *(member for member, _ in members_of(tf))]:
                self.table["tf.compat.v1"].setdefault(name, self.table["tf"].get(name, UNSURVEYED))
        self.walk_packages()
        self.list_dtypes()
        for name, value in self.objects.items():
            if inspect.isclass(value):
                self.describe_class(name, value)
            else:
                self.describe(name, "function", value, signature_of(value, bound=False))
        return self.table


def main():
    warnings.simplefilter("ignore")
    output, sys.stdout = sys.stdout, sys.stderr
    tf = importlib.import_module("tensorflow")
    json.dump({"release": ".".join(tf.__version__.split(".")[:2]), "table": Survey(tf).run()}, output)


if __name__ == "__main__":
    main()
